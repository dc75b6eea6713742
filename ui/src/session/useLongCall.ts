import { useRef, useState } from "react";

import { type Ask, CallError, newCallId, type Progress } from "@/backend";

import { useSession } from "./SessionProvider";

const POLL_MS = 300;

export interface LongCall {
  ask: Ask;
  /** Null between calls, and until the backend has counted the work. */
  progress: Progress | null;
  stopping: boolean;
  /**
   * Cancels the call. Unless it ends first, it fails with an error that `wasStopped` recognises.
   */
  stop: () => void;
}

export function wasStopped(error: Error | null): boolean {
  return error instanceof CallError && error.code === "STOPPED";
}

/** Makes one call at a time, and follows how far it has come. */
export function useLongCall(): LongCall {
  const { ask } = useSession();
  const [progress, setProgress] = useState<Progress | null>(null);
  const [stopping, setStopping] = useState(false);
  const running = useRef<{ id: string; stop: boolean } | null>(null);

  // Every poll repeats the request to stop, since one may arrive before the call has begun.
  async function follow(call: { id: string; stop: boolean }): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (running.current !== call) return;
    // If the backend is gone, the call itself says so.
    const seen = await ask({ type: "progress", call: call.id, stop: call.stop }).catch(() => null);
    if (running.current === call && seen !== null && seen.total > 0) setProgress(seen);
    void follow(call);
  }

  return {
    progress,
    stopping,
    ask: (request) => {
      const call = { id: newCallId(), stop: false };
      running.current = call;
      void follow(call);
      return ask(request, { id: call.id }).finally(() => {
        running.current = null;
        setProgress(null);
        setStopping(false);
      });
    },
    stop: () => {
      if (running.current === null) return;
      running.current.stop = true;
      setStopping(true);
    },
  };
}
