const URGENT_MINUTES = 10;

export interface Remaining {
  /** Rounded down, so that it never promises time that is not there. */
  minutes: number;
  urgency: "calm" | "urgent" | "over";
}

export function remaining(untilIso: string, nowMs: number): Remaining {
  const leftMs = Date.parse(untilIso) - nowMs;
  // Written this way round so that an unreadable date counts as over.
  if (!(leftMs > 0)) return { minutes: 0, urgency: "over" };
  const minutes = Math.floor(leftMs / 60_000);
  return { minutes, urgency: minutes < URGENT_MINUTES ? "urgent" : "calm" };
}
