import type { ExecutionView } from "@/backend";

export function isWaiting({ state }: ExecutionView): boolean {
  return state === "WAITING_APPROVAL" || state === "WAITING_REVIEW";
}

/** Whether one more approval completes the round. */
export function needsOneMore({ votes, approvalsRequired }: ExecutionView): boolean {
  return votes.length + 1 >= approvalsRequired;
}
