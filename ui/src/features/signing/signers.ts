import type { ExecutionView, Meaning, Person } from "@/backend";
import { hasLapsed } from "@/records/executions/state";

/** What a signature is for. The API takes three of these under the one meaning `RESOLVE`. */
export type Purpose = Meaning | "RETRY" | "SETTLE";

export function meaningOf(purpose: Purpose): Meaning {
  return purpose === "RETRY" || purpose === "SETTLE" ? "RESOLVE" : purpose;
}

/** The signature that would move an execution on, whoever gives it. */
export function awaited({
  state,
  conflict,
}: Pick<ExecutionView, "state" | "conflict">): Purpose | null {
  if (state === "WAITING_APPROVAL") return "APPROVE";
  if (state === "WAITING_REVIEW") return conflict === null ? "RETRY" : "RESOLVE";
  return state === "UNVERIFIED" ? "SETTLE" : null;
}

export function callerMay({ actions }: ExecutionView, purpose: Purpose): boolean {
  const { approve, reject, resolve, retry, settle } = actions;
  return { APPROVE: approve, REJECT: reject, RESOLVE: resolve, RETRY: retry, SETTLE: settle }[
    purpose
  ];
}

/** Who may sign, according to the API. The signed-in person comes first, if they may. */
export function possibleSigners(view: ExecutionView, purpose: Purpose, caller: Person): Person[] {
  const others = view.signers.filter(({ user }) => user !== caller.user);
  return callerMay(view, purpose) ? [caller, ...others] : others;
}

/** Whether the permit, as it stands now, rules out this signature from anyone. */
export function isRuledOut(view: ExecutionView, purpose: Purpose): boolean {
  return hasLapsed(view) && (purpose === "APPROVE" || purpose === "RESOLVE");
}

/** Whether what a dialog shows is no longer what is waiting. The API would refuse to sign it. */
export function isOutdated(shown: ExecutionView, live: ExecutionView): boolean {
  return live.binding !== shown.binding || live.state !== shown.state;
}
