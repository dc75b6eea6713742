import type { Link } from "@/backend";

/** Where a phone can reach this site, if anywhere. `origin` is the page's own. */
export function siteAddress(link: Link, tenant: string, origin: string): string | undefined {
  if (link.kind === "BROWSER") return origin;
  if (link.kind === "JOINED") return link.server ?? undefined;
  return link.sharing?.tenant === tenant ? link.sharing.urls[0] : undefined;
}
