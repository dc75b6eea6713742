import type { VirtualItem, Virtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef } from "react";

/**
 * Keeps the rows in view where they are when others come or go above them. At the very top it
 * lets go, so that a new alert is seen.
 */
export function useScrollAnchor(list: Virtualizer<HTMLDivElement, Element>, keys: string[]): void {
  const previous = useRef<{ order: string; rows: VirtualItem[] }>({ order: "", rows: [] });
  const order = keys.join();

  useLayoutEffect(() => {
    const { rows, order: previousOrder } = previous.current;
    previous.current = { order, rows: list.getVirtualItems() };

    const top = list.scrollElement?.scrollTop ?? 0;
    if (order === previousOrder || top === 0) return;
    const anchor = rows.find(({ key, end }) => end > top && keys.includes(String(key)));
    if (anchor === undefined) return;
    const moved = list.measurementsCache[keys.indexOf(String(anchor.key))];
    if (moved !== undefined) list.scrollElement?.scrollBy(0, moved.start - anchor.start);
  });
}
