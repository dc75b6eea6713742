import { useEffect, useEffectEvent, useState } from "react";

export const IDLE_LOCK_MINUTES = 10;
const CHECK_EVERY_MS = 5_000;
const ACTIVITY = ["pointerdown", "pointermove", "keydown", "wheel"] as const;

/** Puts the lock off until the function that it gives is called. */
export type PutOff = () => () => void;

export function useIdleLock(onIdle: () => void): PutOff {
  const lock = useEffectEvent(onIdle);
  const [idle] = useState(() => new Idleness());

  useEffect(() => {
    idle.watch(() => lock());
    const timer = setInterval(idle.check, CHECK_EVERY_MS);
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const event of ACTIVITY) window.addEventListener(event, idle.touch, options);

    return () => {
      clearInterval(timer);
      listening.abort();
    };
  }, [idle]);

  return idle.putOff;
}

class Idleness {
  private activeAt = Date.now();
  /** Once the time has passed, no touch takes that back: it may be someone else's. */
  private due = false;
  private holds = 0;
  private lock?: () => void;

  watch(lock: () => void): void {
    this.lock = lock;
  }

  readonly check = (): void => {
    this.due ||= Date.now() - this.activeAt >= IDLE_LOCK_MINUTES * 60_000;
    if (this.due && this.holds === 0) this.lock?.();
  };

  /** Timers stop while a machine sleeps, so the touch that wakes it is checked first. */
  readonly touch = (): void => {
    this.check();
    this.activeAt = Date.now();
  };

  readonly putOff: PutOff = () => {
    this.holds += 1;
    return () => {
      this.holds -= 1;
      this.check();
    };
  };
}
