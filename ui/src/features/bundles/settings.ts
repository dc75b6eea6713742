import type { JsonValue, Setting } from "@/backend";

export type Pair = [string, string];

export const ANY_WORK = "ANY";

export interface SettingChange extends Omit<Setting, "value"> {
  /** Undefined on the side that does not have the setting. */
  before: JsonValue | undefined;
  after: JsonValue | undefined;
}

export function same(one: JsonValue | undefined, other: JsonValue | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

export function isDay(value: JsonValue): boolean {
  return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value) && !isNaN(Date.parse(value));
}

export function isPairs(value: JsonValue | undefined): value is Pair[] {
  const isPair = (each: JsonValue): boolean =>
    Array.isArray(each) && each.length === 2 && each.every((half) => typeof half === "string");
  return Array.isArray(value) && value.every(isPair);
}

export type Item = { id: string; text: Record<string, string>; mayNotApply?: boolean };

/** An empty checklist looks like any empty list, so it is known by its place. */
export function itemsIn(path: string, value: JsonValue | undefined): Item[] | undefined {
  return path.startsWith("checklists.") ? ((value ?? []) as Item[]) : undefined;
}

export function changesBetween(old: Setting[], fresh: Setting[]): SettingChange[] {
  const byPath = new Map([...old, ...fresh].map((setting) => [setting.path, setting]));
  return [...byPath.values()]
    .map(({ path, group, label, basis }) => {
      const [before, after] = [old, fresh].map((all) => all.find((it) => it.path === path)?.value);
      return { path, group, label, basis, before, after };
    })
    .filter(({ before, after }) => !same(before, after));
}

/** Settings by group, in the order given, except that a group's lists follow its numbers. */
export function grouped(settings: Setting[]): [string, Setting[]][] {
  const rank = ({ value }: Setting): number => Number(Array.isArray(value));
  return [...new Set(settings.map(({ group }) => group))].map((group) => [
    group,
    settings.filter((setting) => setting.group === group).sort((a, b) => rank(a) - rank(b)),
  ]);
}
