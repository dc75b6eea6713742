import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactElement, type ReactNode, useCallback, useEffect, useMemo, useRef } from "react";

import { useScrollAnchor } from "./useScrollAnchor";

const OVERSCAN = 10;

interface Props<Item> {
  label: string;
  className?: string;
  items: Item[];
  /** Must be the same function at every render. */
  keyOf: (item: Item) => string;
  /** A guess: rows are measured. */
  rowHeightPx: number;
  /** Column headers. With them it is a table, and each row's children are its cells. */
  header?: ReactNode;
  /** The index of a row to bring into view. */
  reveal?: number;
  /** Given while there is a next page to load. It is called as the end comes into view. */
  onEnd?: () => unknown;
  children: (item: Item) => ReactNode;
}

/** Draws only the rows in view, and keeps them in place when others arrive above. */
export function VirtualList<Item>(props: Props<Item>): ReactElement {
  const { label, className = "", items, keyOf, rowHeightPx, header, reveal, onEnd } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const keys = useMemo(() => items.map(keyOf), [items, keyOf]);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keys[index] ?? index, [keys]),
    estimateSize: () => rowHeightPx,
    overscan: OVERSCAN,
    scrollPaddingStart: rowHeightPx,
    scrollPaddingEnd: rowHeightPx,
  });
  useScrollAnchor(list, keys);

  const drawn = list.getVirtualItems();
  const atEnd = drawn.at(-1)?.index === items.length - 1;
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, onEnd]);
  useEffect(() => {
    if (reveal !== undefined && reveal >= 0) list.scrollToIndex(reveal);
  }, [list, reveal]);

  const table = header !== undefined;
  const total = onEnd === undefined ? items.length + Number(table) : -1;
  const whole = table ? { role: "table", "aria-label": label, "aria-rowcount": total } : {};
  const body = table ? { role: "rowgroup" } : { role: "list", "aria-label": label };
  const place = (index: number): object =>
    table
      ? { role: "row", "aria-rowindex": index + 2 }
      : { role: "listitem", "aria-posinset": index + 1, "aria-setsize": total };

  return (
    <div className={`list ${className}`} {...whole}>
      {table && (
        <div className="list-row list-header" role="row" aria-rowindex={1}>
          {header}
        </div>
      )}
      <div className="list-scroller" ref={scroller} tabIndex={0} {...body}>
        <div style={{ height: list.getTotalSize() }}>
          {drawn.map(({ key, index, start }) => (
            <div
              key={key}
              className="list-row"
              ref={list.measureElement}
              data-index={index}
              style={{ top: start }}
              {...place(index)}
            >
              {props.children(items[index] as Item)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
