import { useParams } from "@tanstack/react-router";
import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";

import { standingExecution } from "@/records/inbox/items";

import type { InboxRow } from "./rows";

/** Brings the row of what was opened into view, once, so that later updates move nothing. */
export function useRevealOpenRow(
  list: Virtualizer<HTMLDivElement, Element>,
  rows: InboxRow[],
): void {
  const { executionId, permitId } = useParams({ strict: false });
  const open = executionId ?? permitId;
  const isOpen = (row: InboxRow | undefined): boolean =>
    row?.kind === "item" && (standingExecution(row.item) ?? row.item.permitId) === open;
  // An execution with an alert has two rows, and either may be the one that was clicked.
  const inView = list
    .getVirtualItems()
    .find(({ index, end }) => end > (list.scrollOffset ?? 0) && isOpen(rows[index]));
  const index = inView?.index ?? rows.findIndex(isOpen);
  const revealed = useRef<string>(undefined);

  useEffect(() => {
    const row = list.measurementsCache[index];
    const scroller = list.scrollElement;
    if (row === undefined || scroller === null || revealed.current === open) return;
    revealed.current = open;
    const { scrollTop, clientHeight } = scroller;
    // A row cut off at the bottom was just clicked, and stays under the pointer.
    if (row.start >= scrollTop && row.start < scrollTop + clientHeight) return;
    scroller.scrollTo(0, row.start - (clientHeight - row.size) / 2);
  }, [list, open, index]);
}
