import { useEffect, useLayoutEffect } from "react";

import { useSession } from "@/session/SessionProvider";

/** Keeps the screen on, and puts off the idle lock: cut off, nobody could sign in again. */
export function useStayOpen(wanted: boolean): void {
  const { putOffLock } = useSession();
  // A lock that is due then comes before the next screen is painted.
  useLayoutEffect(() => (wanted ? putOffLock() : undefined), [wanted, putOffLock]);

  useEffect(() => {
    if (!wanted || !("wakeLock" in navigator)) return;
    let held: Promise<WakeLockSentinel | null> = Promise.resolve(null);
    const release = (): void => void held.then((lock) => lock?.release());
    // The browser lets go whenever the page is hidden, and refuses on a low battery.
    function hold(): void {
      release();
      held = navigator.wakeLock.request("screen").catch(() => null);
    }
    hold();
    document.addEventListener("visibilitychange", hold);
    return () => {
      document.removeEventListener("visibilitychange", hold);
      release();
    };
  }, [wanted]);
}
