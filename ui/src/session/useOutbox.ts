import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";

import { deliver } from "./deliver";
import type { Contents } from "./outbox";
import { useSession } from "./SessionProvider";

const RETRY_EVERY_MS = 3_000;

export function useOutbox(): Contents {
  const { outbox } = useSession();
  return useSyncExternalStore(outbox.subscribe, outbox.contents);
}

/** Sends the outbox for as long as the sign-in lasts. */
export function useDelivery(): void {
  const { ask, outbox } = useSession();
  const queries = useQueryClient();

  useEffect(() => {
    const flush = (): void => void outbox.flush((act) => deliver(ask, act));

    let seen = outbox.contents().made.length;
    const unsubscribe = outbox.subscribe(() => {
      const made = outbox.contents().made.length;
      if (made !== seen) void queries.invalidateQueries({ queryKey: ["job"] });
      seen = made;
      flush();
    });
    const timer = setInterval(flush, RETRY_EVERY_MS);
    window.addEventListener("online", flush);
    flush();
    return () => {
      unsubscribe();
      clearInterval(timer);
      window.removeEventListener("online", flush);
    };
  }, [ask, outbox, queries]);
}
