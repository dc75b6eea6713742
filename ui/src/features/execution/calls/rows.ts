import type { CallNode } from "./tree";

/** A node that is not folded away, and its place among the others. */
export interface Row {
  node: CallNode;
  /** The index of its parent's row. */
  parent: number | null;
  level: number;
  position: number;
  siblings: number;
  /** Null if it has nothing to open. */
  open: boolean | null;
}

export function visibleRows(roots: CallNode[], isOpen: (node: CallNode) => boolean): Row[] {
  const rows: Row[] = [];
  function add(nodes: CallNode[], parent: number | null, level: number): void {
    nodes.forEach((node, index) => {
      const open = node.children.length === 0 ? null : isOpen(node);
      rows.push({ node, parent, level, position: index + 1, siblings: nodes.length, open });
      if (open === true) add(node.children, rows.length - 1, level + 1);
    });
  }
  add(roots, null, 1);
  return rows;
}

/** What a key does in the row at `from`: the index of a row to go to, or an act on this one. */
export function meaningOf(
  key: string,
  rows: Row[],
  from: number,
  rowsPerPage: number,
): number | "toggle" | "pick" | null {
  const row = rows[from];
  if (row === undefined) return null;
  const within = (index: number): number => Math.max(0, Math.min(rows.length - 1, index));
  switch (key) {
    case "ArrowDown":
      return within(from + 1);
    case "ArrowUp":
      return within(from - 1);
    case "PageDown":
      return within(from + rowsPerPage);
    case "PageUp":
      return within(from - rowsPerPage);
    case "Home":
      return 0;
    case "End":
      return rows.length - 1;
    case "ArrowRight":
      return row.open === false ? "toggle" : from + Number(row.open === true);
    case "ArrowLeft":
      return row.open === true ? "toggle" : (row.parent ?? from);
    case "Enter":
    case " ":
      return "pick";
    default:
      return null;
  }
}
