import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";

import type { JobView } from "@/backend";
import { useLanguage } from "@/i18n";
import { useCutOff } from "@/session/LiveUpdates";
import { useSession } from "@/session/SessionProvider";
import { useOutbox } from "@/session/useOutbox";

import { useFields } from "../described/kinds";
import { type WithPending, withPending } from "./pending";

const READ_EVERY_MS = 5_000;
const STALE_MS = 12_000;
const TICK_MS = 500;

interface Read {
  view: JobView;
  /** On this device's clock. An answer is as old as its question, however late it comes. */
  askedMs: number;
  /** What to add to this device's clock for the server's. It errs early, so no act is dated ahead. */
  offsetMs: number;
  /** How many of the outbox's acts had been made when it was asked. */
  made: number;
}

export interface Job extends WithPending, Pick<Read, "askedMs" | "offsetMs"> {
  id: string;
  /** False while it may have changed unseen. */
  isCurrent: boolean;
}

/** A job as the server last gave it, with what this device has recorded since. */
export function useJob(id: string): { job: Job | undefined; query: UseQueryResult<Read> } {
  const { ask, outbox } = useSession();
  const query = useQuery({
    // Without the language, so that choosing another while cut off does not empty the page.
    queryKey: ["job", id],
    queryFn: async (): Promise<Read> => {
      const [askedMs, made] = [Date.now(), outbox.contents().made.length];
      const view = await ask({ type: "job", permit: id });
      return { view, askedMs, made, offsetMs: Date.parse(view.at) - Date.now() };
    },
    refetchInterval: READ_EVERY_MS,
    refetchIntervalInBackground: true,
    refetchOnReconnect: true,
  });
  const { data, refetch } = query;
  const language = useLanguage();
  useEffect(() => void refetch({ cancelRefetch: false }), [language, refetch]);

  const { kept, made, left } = useOutbox();
  const gasFields = useFields("gasTest");
  const isFresh = useFresh(data?.askedMs ?? 0);
  const isCurrent = useCutOff() === null && isFresh && !query.isError;
  if (data === undefined) return { job: undefined, query };

  const { view, askedMs, offsetMs } = data;
  const acts = [...made.slice(data.made), ...kept].filter(({ permitId }) => permitId === id);
  const ofOthers = left.filter(({ permitId }) => permitId === id);
  return {
    job: { ...withPending(view, acts, gasFields, ofOthers), id, isCurrent, askedMs, offsetMs },
    query,
  };
}

/** The backend may be on this machine, so losing the network counts only until the next answer. */
function useFresh(askedMs: number): boolean {
  const [lostMs, setLostMs] = useState(0);
  useEffect(() => {
    const lose = (): void => setLostMs(Date.now());
    window.addEventListener("offline", lose);
    return () => window.removeEventListener("offline", lose);
  }, []);
  // Either way round, since a clock can be set back.
  const recent = useSyncExternalStore(onTick, () => Math.abs(Date.now() - askedMs) < STALE_MS);
  const lost = askedMs <= lostMs && lostMs - askedMs < STALE_MS;
  return recent && !lost;
}

/** A phone that wakes must not show what it knew before it slept, even until the next tick. */
function onTick(listener: () => void): () => void {
  const timer = setInterval(listener, TICK_MS);
  document.addEventListener("visibilitychange", listener);
  return () => {
    clearInterval(timer);
    document.removeEventListener("visibilitychange", listener);
  };
}
