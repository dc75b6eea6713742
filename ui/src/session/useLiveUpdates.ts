import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { useSession } from "./SessionProvider";

const RETRY_MS = 2_000;

/** Reads again whatever is on screen when the journal grows. False while it cannot tell. */
export function useLiveUpdates(): boolean {
  const { ask } = useSession();
  const queries = useQueryClient();
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    const following = new AbortController();
    const { signal } = following;

    async function step(seen: number): Promise<number> {
      try {
        const { seq } = await ask({ type: "changes", afterSeq: seen }, { signal });
        if (seq !== seen && !signal.aborted) {
          // A read already under way may have begun before the change.
          await queries.cancelQueries();
          await queries.invalidateQueries();
        }
        setConnected(true);
        return seq;
      } catch {
        if (signal.aborted) return seen;
        setConnected(false);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        // From zero the backend answers at once, and everything is read again.
        return 0;
      }
    }

    async function follow(): Promise<void> {
      let seen = 0;
      while (!signal.aborted) seen = await step(seen);
    }

    void follow();
    return () => following.abort();
  }, [ask, queries]);

  return connected;
}
