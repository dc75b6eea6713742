export interface SiteDraft {
  name: string;
  /** Null until edited. Until then it is derived from the site's name. */
  tenant: string | null;
  timeZone: string;
  backupFolder: string;
}

export function tenantOf({ name, tenant }: SiteDraft): string {
  return tenant ?? shortName(name);
}

/** Suggests a tenant id for a site's name. The API decides whether it will do. */
export function shortName(siteName: string): string {
  return siteName
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** On any system. The API decides; this only says so three steps sooner. */
export function isWholePath(path: string): boolean {
  return /^([a-z]:)?[\\/]/i.test(path.trim());
}

export function localTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function timeZoneOptions(): { value: string; label: string }[] {
  // The list can lack the machine's own zone, as it does for UTC.
  const zones = new Set([...Intl.supportedValuesOf("timeZone"), localTimeZone()]);
  return [...zones].sort().map((value) => ({ value, label: value.replaceAll("_", " ") }));
}
