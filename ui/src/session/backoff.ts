const FIRST_MS = 1_000;
const LONGEST_MS = 8_000;

/** Jittered, so that clients do not all reconnect to a restarted server at once. */
export function backoffMs(earlierFailures: number): number {
  return Math.min(LONGEST_MS, FIRST_MS * 2 ** earlierFailures) * (0.5 + Math.random() / 2);
}

/** Waits before a retry. The wait ends early when the network or the person comes back. */
export function backOff(earlierFailures: number): Promise<void> {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const timer = setTimeout(end, backoffMs(earlierFailures));
    function end(): void {
      clearTimeout(timer);
      listening.abort();
      resolve();
    }
    window.addEventListener("online", end, { signal: listening.signal });
    window.addEventListener("visibilitychange", end, { signal: listening.signal });
  });
}
