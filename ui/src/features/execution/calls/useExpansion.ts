import { useCallback, useMemo, useState } from "react";

import { type Row, visibleRows } from "./rows";
import { ancestorsOf, type CallNode, flatten } from "./tree";

interface Expansion {
  rows: Row[];
  toggle: (row: Row) => void;
  openAll: (open: boolean) => void;
}

/**
 * The latest check starts open and marked calls are revealed, unless the person chose otherwise.
 */
export function useExpansion(roots: CallNode[], marked: string[]): Expansion {
  const latestCheck = Math.max(1, ...roots.map(checkOf));
  const [latestAtFirst] = useState(latestCheck);
  // A replay can go back to before that check.
  const firstOpenCheck = Math.min(latestAtFirst, latestCheck);
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const [revealedFor, setRevealedFor] = useState(marked.join());
  const revealed = useMemo(() => new Set(ancestorsOf(roots, marked)), [roots, marked]);

  if (revealedFor !== marked.join()) {
    setRevealedFor(marked.join());
    setChosen(new Map([...chosen].filter(([id, open]) => open || !revealed.has(id))));
  }

  const rows = useMemo(() => {
    const latest = new Set(roots.filter((node) => checkOf(node) >= firstOpenCheck));
    return visibleRows(
      roots,
      (node) => chosen.get(node.id) ?? (revealed.has(node.id) || latest.has(node)),
    );
  }, [roots, chosen, revealed, firstOpenCheck]);

  return {
    rows,
    toggle: useCallback(({ node, open }) => {
      setChosen((before) => new Map(before).set(node.id, open !== true));
    }, []),
    openAll: (open) => {
      const parents = flatten(roots).filter(({ children }) => children.length > 0);
      setChosen(new Map(parents.map(({ id }) => [id, open])));
    },
  };
}

function checkOf(node: CallNode): number {
  return node.kind === "task" ? node.task.check : 0;
}
