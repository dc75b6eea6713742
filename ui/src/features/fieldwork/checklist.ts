import type { ChecklistItem, Description, RecordKind } from "@/backend";
import { answersField, usePlainKinds } from "@/records/described/kinds";
import { textOf, type Values } from "@/records/described/values";

export const ANSWERS = ["YES", "NO", "NOT_APPLICABLE"] as const;
export type Answer = (typeof ANSWERS)[number];

export function useChecklistKind(): RecordKind | undefined {
  return usePlainKinds("permit").find((kind) => answersField(kind) !== undefined);
}

/** The items of these kinds of work, and of those that they include, each once. */
export function itemsFor(
  { checklists, work: lists }: Description,
  work: string[] = [],
): ChecklistItem[] {
  const all = work
    .flatMap((kind) => [kind, ...(lists.includes[kind] ?? [])])
    .flatMap((kind) => checklists[kind] ?? []);
  return [...new Map(all.map((item) => [item.id, item])).values()];
}

export function latest(records: Values[]): Values | undefined {
  const time = ({ at }: Values): number => Date.parse(textOf(at) ?? "");
  return records.toSorted((one, other) => time(one) - time(other)).at(-1);
}
