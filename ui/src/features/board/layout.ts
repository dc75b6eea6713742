import { parseDate } from "@internationalized/date";

import type { Area, Board, BoardPermit } from "@/backend";

export type BoardRow = { key: string; area: Area } | { key: string; permit: BoardPermit };

export function readDay({ day }: Record<string, unknown>): { day?: string } {
  try {
    return { day: typeof day === "string" ? parseDate(day).toString() : undefined };
  } catch {
    return { day: undefined };
  }
}

/** Areas in alarm come first, even if empty. A permit whose area is not on file is still shown. */
export function boardRows({ areas, permits }: Pick<Board, "areas" | "permits">): BoardRow[] {
  const groups = new Map(areas.map((area) => [area.id, { area, rows: [] as BoardRow[] }]));
  for (const permit of permits) {
    const id = permit.areaId ?? undefined;
    const group = groups.get(id) ?? { area: { id }, rows: [] };
    group.rows.push({ key: `permit ${permit.id}`, permit });
    groups.set(id, group);
  }
  return [...groups.values()]
    .filter(({ area, rows }) => rows.length > 0 || area.alarm !== false)
    .sort((a, b) => Number(b.area.alarm === true) - Number(a.area.alarm === true))
    .flatMap(({ area, rows }) => [{ key: `area ${area.id ?? ""}`, area }, ...rows]);
}

/** Places an instant in the site's day, from 0 to 1. A day is not always 24 hours long. */
export function dayScale(day: string, timeZone: string): (ms: number) => number {
  const date = parseDate(day);
  const start = date.toDate(timeZone).getTime();
  const end = date.add({ days: 1 }).toDate(timeZone).getTime();
  return (ms) => Math.min(1, Math.max(0, (ms - start) / (end - start)));
}
