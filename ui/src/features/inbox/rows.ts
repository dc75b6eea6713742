import type { InboxItem, Section } from "@/backend";

export type InboxRow =
  | { kind: "heading"; key: string; section: Section }
  | { kind: "item"; key: string; item: InboxItem };

/** The API's order, with a heading wherever the section changes. */
export function inboxRows(items: InboxItem[]): InboxRow[] {
  return items.flatMap((item, index): InboxRow[] => {
    const { section, permitId, executionId } = item;
    const row: InboxRow = {
      kind: "item",
      key: `${section}/${permitId}/${executionId ?? ""}`,
      item,
    };
    return items[index - 1]?.section === section
      ? [row]
      : [{ kind: "heading", key: section, section }, row];
  });
}

/** The execution that an item stands for. An unchecked permit's last one no longer does. */
export function standingExecution(item: InboxItem): string | null {
  return item.section === "NOT_CHECKED" ? null : item.executionId;
}

/** How many things ask for attention. An execution that is in both sections is one thing. */
export function attentionCount(items: InboxItem[]): number {
  const urgent = items.filter(({ section }) => section === "ALERTS" || section === "NEEDS_YOU");
  return new Set(urgent.map(({ executionId, permitId }) => executionId ?? permitId)).size;
}

/** One item for each permit whose id or title holds the text, an exact id first. */
export function matchingPermits(items: InboxItem[], text: string): InboxItem[] {
  const wanted = fold(text);
  const byPermit = new Map<string, InboxItem>();
  for (const item of items) {
    const matches = fold(`${item.permitId} ${item.title ?? ""}`).includes(wanted);
    if (matches && !byPermit.has(item.permitId)) byPermit.set(item.permitId, item);
  }
  const rank = (item: InboxItem): number => (fold(item.permitId) === wanted ? 0 : 1);
  return [...byPermit.values()].sort((a, b) => rank(a) - rank(b));
}

export function fold(text: string): string {
  return text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .trim();
}
