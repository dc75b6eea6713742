import { useRef } from "react";

/** Drops a second act that comes before the screen could show the first as pending. */
export function useOneAct(): (act: () => void) => void {
  const acting = useRef(false);
  return (act) => {
    if (acting.current) return;
    acting.current = true;
    try {
      act();
    } finally {
      // Set after the act, so that it follows the timer by which a mutation reports itself.
      setTimeout(() => (acting.current = false));
    }
  };
}
