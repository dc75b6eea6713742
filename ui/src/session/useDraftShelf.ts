import { useEffect, useState } from "react";

import { DraftShelf } from "./drafts";

/** Drafts go with the page, so a browser asks before leaving one that holds any. */
export function useDraftShelf(): DraftShelf {
  const [shelf] = useState(() => new DraftShelf());
  useEffect(() => {
    const warn = (event: BeforeUnloadEvent): void => {
      if (shelf.holdsAny()) event.preventDefault();
    };
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [shelf]);
  return shelf;
}
