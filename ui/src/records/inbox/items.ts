import type { InboxItem } from "@/backend";
import { fold } from "@/components/fold";

/** The execution that an item opens. None for a permit not checked: its last one is out of date. */
export function standingExecution(item: InboxItem): string | null {
  return item.section === "NOT_CHECKED" ? null : item.executionId;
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
