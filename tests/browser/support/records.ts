import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./installation";

const SITE = join(ROOT, "fixtures/scenarios/site.json");
const WRITTEN_FOR = Date.parse("2026-09-10T08:00:00-03:00");
const DAY_MS = 86_400_000;

export type Row = Record<string, unknown>;

/** The scenarios' site with its dates moved to now: each kind of record as a list, with ids. */
export function currentRecords(): (kind: string) => Row[] {
  const shift = Date.now() - WRITTEN_FOR;
  const site = JSON.parse(readFileSync(SITE, "utf8"), (_, value: unknown) =>
    typeof value === "string" ? moved(value, shift) : value,
  ) as Record<string, Record<string, Row> | undefined>;
  return (kind) => Object.entries(site[kind] ?? {}).map(([id, row]) => ({ id, ...row }));
}

function moved(text: string, shift: number): string {
  if (/^\d{4}-\d\d-\d\dT/.test(text)) return new Date(Date.parse(text) + shift).toISOString();
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return text;
  // The site is three hours behind UTC, so its day was eight hours old when the dates were written.
  const days = Math.floor((shift + DAY_MS / 3) / DAY_MS);
  return new Date(Date.parse(text) + days * DAY_MS).toISOString().slice(0, 10);
}
