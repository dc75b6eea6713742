import type { VirtualItem, Virtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef } from "react";

type List = Virtualizer<HTMLDivElement, Element>;

/**
 * Keeps the rows in view where they are when others come, go or change height above them. At the
 * very top it lets go, so that a new alert is seen.
 */
export function useScrollAnchor(list: List, keys: string[]): void {
  const drawn = list.getVirtualItems();
  // Read before the rows are drawn, since a list that gets shorter drags its scroll position along.
  const top = list.scrollElement?.scrollTop ?? 0;
  const previous = useRef<VirtualItem[]>([]);

  useLayoutEffect(() => takeOverScrolling(list), [list]);

  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = drawn;

    const anchor = before.find(({ key, end }) => end > top && keys.includes(String(key)));
    if (top === 0 || anchor === undefined) return;
    const index = keys.indexOf(String(anchor.key));
    const moved = drawn.find((row) => row.index === index) ?? list.measurementsCache[index];
    if (moved !== undefined && moved.start !== anchor.start) {
      list.scrollElement?.scrollTo(0, top + moved.start - anchor.start);
    }
  });
}

/** Turns off the virtualizer's scroll correction: it ignores new rows, and would add to ours. */
function takeOverScrolling(list: List): void {
  list.shouldAdjustScrollPositionOnItemSizeChange = () => false;
}
