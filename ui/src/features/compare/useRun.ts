import { useEffect, useRef, useState } from "react";

import type { Comparisons, Filter } from "@/backend";
import type { Files } from "@/records/bundles/files";
import { NOTHING_YET, type Tally, withPage } from "@/records/bundles/tally";
import { useSession } from "@/session/SessionProvider";

export interface Run {
  files: Files;
  filter: Filter;
  /** Only when `complete` does the tally cover all that was asked for. */
  state: "running" | "complete" | "stopped" | "failed";
  tally: Tally;
  error: Error | null;
}

export interface Running {
  run: Run | null;
  start: (files: Files, filter: Filter) => void;
  stop: () => void;
}

/** Compares page after page, until the last one, a failure, or the person stops it. */
export function useRun(): Running {
  const { ask } = useSession();
  const [run, setRun] = useState<Run | null>(null);
  const current = useRef<AbortController | null>(null);
  useEffect(() => () => current.current?.abort(), []);

  async function compare(files: Files, filter: Filter, signal: AbortSignal): Promise<void> {
    let tally = NOTHING_YET;
    const report = (state: Run["state"], error: Error | null = null): void => {
      if (!signal.aborted) setRun({ files, filter, state, tally, error });
    };
    try {
      let before: number | null = null;
      do {
        report("running");
        const request = {
          type: "compare",
          bundle: { files },
          filter,
          everyFinding: false,
        } as const;
        const page: Comparisons = await ask({ ...request, before }, { signal });
        tally = withPage(tally, page);
        before = page.next;
      } while (before !== null && !signal.aborted);
      report("complete");
    } catch (error) {
      report("failed", error instanceof Error ? error : new Error(String(error)));
    }
  }

  return {
    run,
    start: (files, filter) => {
      current.current?.abort();
      current.current = new AbortController();
      void compare(files, filter, current.current.signal);
    },
    stop: () => {
      current.current?.abort();
      setRun((last) => (last?.state === "running" ? { ...last, state: "stopped" } : last));
    },
  };
}
