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

/** How many items need attention. An execution that is in both urgent sections counts once. */
export function attentionCount(items: InboxItem[]): number {
  const urgent = items.filter(({ section }) => section === "ALERTS" || section === "NEEDS_YOU");
  return new Set(urgent.map(({ executionId, permitId }) => executionId ?? permitId)).size;
}
