import type { ExecutionView } from "@/backend";

export function isWaiting({ state }: ExecutionView): boolean {
  return state === "WAITING_APPROVAL" || state === "WAITING_REVIEW";
}

type Round = Pick<ExecutionView, "votes" | "approvalsRequired" | "typedBy">;

/** Whether this person's approval completes the round. Nobody releases alone on what they typed. */
export function completesRound(
  { votes, approvalsRequired, typedBy }: Round,
  user: string,
): boolean {
  const typed = typedBy.some((person) => person.user === user);
  return votes.length + 1 >= Math.max(approvalsRequired, typed ? 2 : 1);
}

/** Whether it tells how its permit stands now, which time alone can change. */
export function followsItsPermit(view: ExecutionView): boolean {
  return !view.request.question && (isWaiting(view) || view.state === "COMPLETED");
}

/** Whether its findings are not how the permit stands now. */
export function isOvertaken({ now }: Pick<ExecutionView, "now">): boolean {
  return now?.clear === false;
}

/**
 * It waits, but the API takes no approval or resolution. One that only cannot be judged is still
 * signed, since the last check waits longer for a source.
 */
export function hasLapsed(view: ExecutionView): boolean {
  return isWaiting(view) && isOvertaken(view) && view.now?.tone !== "UNKNOWN";
}

/** When its findings were made, unless they are how the permit stands now. */
export function pastCheckAt(view: ExecutionView): string | null {
  const isPast = isOvertaken(view) || view.endedAt !== null;
  return isPast ? (view.findings[0]?.provenance.at ?? view.startedAt) : null;
}
