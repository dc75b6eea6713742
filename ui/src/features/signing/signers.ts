import type { ExecutionView, Meaning, Person } from "@/backend";

export function callerMay({ actions }: ExecutionView, meaning: Meaning): boolean {
  return { APPROVE: actions.approve, REJECT: actions.reject, RESOLVE: actions.resolve }[meaning];
}

/** Who can be offered the pen, by the API's word: the caller first if they may, then the others. */
export function possibleSigners(view: ExecutionView, meaning: Meaning, caller: Person): Person[] {
  const others = view.signers.filter(({ user }) => user !== caller.user);
  return callerMay(view, meaning) ? [caller, ...others] : others;
}

/** Whether what a dialog shows is no longer what is waiting. The API would refuse to sign it. */
export function isOutdated(shown: ExecutionView, live: ExecutionView): boolean {
  return live.binding !== shown.binding || live.state !== shown.state;
}
