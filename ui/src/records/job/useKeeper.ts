import type { Urgent } from "@/session/outbox";
import { useSession } from "@/session/SessionProvider";

import type { Job } from "./useJob";

export interface Keeper {
  /** The server's time, as well as this device can tell. */
  now: () => string;
  /** Dates it, unless it has a time, and puts it in the outbox. `name` is of whom it is about. */
  keep: (change: Urgent, name?: string, since?: string) => void;
}

/** Before the job's first answer the server's clock is unknown, so it is left to date the act. */
export function useKeeper(permitId: string, job: Job | undefined): Keeper {
  const { outbox } = useSession();
  // The wall clock, since a monotonic one stops while a phone sleeps.
  const now = (): string =>
    new Date(
      job ? Math.max(Date.now() + job.offsetMs, Date.parse(job.at)) : Date.now(),
    ).toISOString();
  return {
    now,
    keep: (change, name, since) => {
      const at = job && now();
      if (change.type !== "gasTest.record") {
        outbox.keep({ permitId, name, since, change: { ...change, at } });
      } else if (change.test.at === undefined) {
        const test = { ...change.test, at };
        outbox.keep({ permitId, change: { ...change, test }, earliest: job?.at });
      } else {
        outbox.keep({ permitId, change });
      }
    },
  };
}
