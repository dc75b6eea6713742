import type { Signal } from "@/backend";
import type { Job } from "@/records/job/useJob";

export type Shown = Signal | "CUT_OFF" | "JUDGING";

type Standing = Pick<Job, "signal" | "halts" | "unjudged" | "isCurrent">;

/** A stop holds however old it is. Anything else needs a server that answers, and has heard it all. */
export function shownSignal({ signal, halts, unjudged, isCurrent }: Standing): Shown {
  if (signal === "STOP" || halts.length > 0) return "STOP";
  if (!isCurrent) return "CUT_OFF";
  return signal === "GO_ON" && unjudged ? "JUDGING" : signal;
}

/** The alarm sounds whenever this rises, so a silenced doubt does not hide the suspension after it. */
export function gravity(job: Standing & Pick<Job, "permit">): number {
  if (shownSignal(job) !== "STOP") return 0;
  return job.halts.length > 0 || job.permit.status === "SUSPENDED" ? 2 : 1;
}
