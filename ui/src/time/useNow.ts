import { createContext, use, useEffect, useState } from "react";

const TICK_MS = 1_000;

/** The moment that a replay stands at, in milliseconds. */
export const ReplayedTime = createContext<number | null>(null);

/** The current time in milliseconds, for countdowns. Inside a replay, the replayed time. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return use(ReplayedTime) ?? now;
}
