import { useState } from "react";
import type { Key } from "react-aria-components";

import { ancestorsOf, type CallNode, flatten } from "./tree";

interface Expansion {
  expandedKeys: Key[];
  onExpandedChange: (keys: Set<Key>) => void;
  toggle: (id: string) => void;
}

/** The latest check starts open, marked calls are revealed, and the person's own choices stand. */
export function useExpansion(roots: CallNode[], marked: string[]): Expansion {
  const checkOf = (node: CallNode): number => (node.kind === "task" ? node.task.check : 0);
  const latestCheck = Math.max(1, ...roots.map(checkOf));
  const [latestAtFirst] = useState(latestCheck);
  // A replay can go back to before that check.
  const firstOpenCheck = Math.min(latestAtFirst, latestCheck);
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const [revealedFor, setRevealedFor] = useState(marked.join());
  const revealed = ancestorsOf(roots, marked);

  if (revealedFor !== marked.join()) {
    setRevealedFor(marked.join());
    setChosen(new Map([...chosen].filter(([id, open]) => open || !revealed.includes(id))));
  }

  const isOpen = (node: CallNode): boolean =>
    chosen.get(node.id) ??
    (revealed.includes(node.id) || (roots.includes(node) && checkOf(node) >= firstOpenCheck));
  const parents = flatten(roots).filter(({ children }) => children.length > 0);

  return {
    expandedKeys: parents.filter(isOpen).map(({ id }) => id),
    onExpandedChange: (keys) => setChosen(new Map(parents.map(({ id }) => [id, keys.has(id)]))),
    toggle: (id) =>
      setChosen(new Map(chosen).set(id, !parents.some((node) => node.id === id && isOpen(node)))),
  };
}
