import type { Query, QueryClient } from "@tanstack/react-query";

import { type Ask, hasCode, isPassing } from "@/backend";

import { backOff } from "./backoff";

/** Asked for changes after this, the backend answers at once that anything may have changed. */
const START = 0;
const PROBE_EVERY_MS = 5_000;

export interface CutOff {
  /** When the screen was last known to be current. */
  sinceMs: number;
  /** The server answers, but only to ask for fewer requests. */
  busy: boolean;
}

interface Following {
  ask: Ask;
  queries: QueryClient;
  signal: AbortSignal;
  report: (cutOff: CutOff | null) => void;
}

/**
 * Reads again whatever is on screen when the journal grows. From any failure until all of it has
 * been read again, the screen keeps what it had and is reported as cut off.
 */
export async function follow({ ask, queries, signal, report }: Following): Promise<void> {
  let attempt = new AbortController();
  const unsubscribe = keepLastRead(queries, (error) => attempt.abort(error));
  signal.addEventListener("abort", () => {
    unsubscribe();
    attempt.abort();
  });

  const ended = (): boolean => signal.aborted;
  let [seen, sinceMs, failures] = [START, Date.now(), 0];
  while (!ended()) {
    attempt = new AbortController();
    const options = { signal: attempt.signal };
    try {
      const { seq, executions } = await ask({ type: "changes", afterSeq: seen }, options);
      const heardMs = Date.now();
      if (seq !== seen || seen === START) {
        const reading = readAgain(queries, executions);
        // Reads have no deadline, so probe the connection to tell a slow one from a dead one.
        while (!(await endsSoon(reading))) await ask({ type: "changes", afterSeq: START }, options);
      }
      attempt.signal.throwIfAborted();
      [seen, sinceMs, failures] = [seq, heardMs, 0];
      report(null);
    } catch (error) {
      if (ended()) return;
      report({ sinceMs, busy: hasCode(attempt.signal.reason ?? error, "TOO_MANY_REQUESTS") });
      seen = START;
      await backOff(failures++);
    }
  }
}

/** When a refresh fails temporarily, keeps the query's last data and reports the failure. */
function keepLastRead(queries: QueryClient, onKept: (error: unknown) => void): () => void {
  return queries.getQueryCache().subscribe((event) => {
    if (event.type !== "updated" || event.action.type !== "error") return;
    const error: unknown = event.action.error;
    if (!isPassing(error) || event.query.state.data === undefined) return;
    event.query.setState({ status: "success", error: null });
    onKept(error);
  });
}

async function readAgain(queries: QueryClient, moved: string[] | null): Promise<void> {
  const predicate = ({ queryKey: [kind, id], state }: Query): boolean =>
    moved === null ||
    kind !== "execution" ||
    state.status === "error" ||
    moved.some((each) => each === id);
  // A read under way may have begun before the change. Invalidating replaces any but a first one.
  // Cancelling the others too would let a form that waits for them close over the old screen.
  await queries.cancelQueries({
    predicate: (query) => predicate(query) && query.state.data === undefined,
  });
  await queries.invalidateQueries({ predicate });
}

function endsSoon(work: Promise<void>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(false), PROBE_EVERY_MS);
    work.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}
