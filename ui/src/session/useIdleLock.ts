import { useEffect, useEffectEvent } from "react";

export const IDLE_LOCK_MINUTES = 10;
const CHECK_EVERY_MS = 5_000;
const ACTIVITY = ["pointerdown", "pointermove", "keydown", "wheel"] as const;

export function useIdleLock(onIdle: () => void): void {
  const lock = useEffectEvent(onIdle);

  useEffect(() => {
    let activeAt = Date.now();
    const isIdle = (): boolean => Date.now() - activeAt >= IDLE_LOCK_MINUTES * 60_000;

    // Timers stop while a machine sleeps, so the touch that wakes it must not count as activity.
    const onActivity = (): void => {
      if (isIdle()) lock();
      else activeAt = Date.now();
    };
    const timer = setInterval(() => {
      if (isIdle()) lock();
    }, CHECK_EVERY_MS);

    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const event of ACTIVITY) window.addEventListener(event, onActivity, options);

    return () => {
      clearInterval(timer);
      listening.abort();
    };
  }, []);
}
