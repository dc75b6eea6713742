import type { Signal } from "@/backend";
import type { Job } from "@/records/job/useJob";

export type Shown = Signal | "CUT_OFF" | "JUDGING" | "NO_ENTRY";

function isHalted({ halts, left }: Job): boolean {
  return halts.length + left.length > 0;
}

/** A stop holds however old it is. Anything else needs a server that answers, and has heard it all. */
export function shownSignal(job: Job): Shown {
  if (job.signal === "STOP" || isHalted(job)) return "STOP";
  if (!job.isCurrent) return "CUT_OFF";
  if (job.signal !== "GO_ON") return job.signal;
  if (job.unjudged) return "JUDGING";
  // At an empty space, green is read as leave to go in.
  return job.entryBars.length > 0 && job.inside.length === 0 ? "NO_ENTRY" : "GO_ON";
}

/** The alarm sounds whenever this rises, so a silenced doubt does not hide the suspension after it. */
export function gravity(job: Job): number {
  if (shownSignal(job) !== "STOP") return 0;
  return isHalted(job) || job.permit.status === "SUSPENDED" ? 2 : 1;
}
