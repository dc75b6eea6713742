import { defaultParseSearch } from "@tanstack/react-router";
import { useSyncExternalStore } from "react";

/** A site whose name is a number, or `true`, is not read from the address as text. */
export function readSite({ site }: Record<string, unknown>): { site?: string } {
  if (site === undefined) return {};
  return { site: typeof site === "string" ? site : JSON.stringify(site) };
}

/** The site that the address names, if it is a job's, as on a printed permit. */
export function siteOfJob(): string | undefined {
  const search = /^#\/job\/[^?]+(\?.*)$/.exec(location.hash)?.[1];
  return readSite(defaultParseSearch(search ?? "")).site;
}

export function useSiteOfJob(): string | undefined {
  return useSyncExternalStore(onAddress, siteOfJob);
}

function onAddress(listener: () => void): () => void {
  window.addEventListener("hashchange", listener);
  return () => window.removeEventListener("hashchange", listener);
}
