import type { PermitFile } from "@/backend";
import { standingAlerts } from "@/records/permits/standing";

/** In the order of a permit's life. */
export const STEPS = [
  "save",
  "accept",
  "handOver",
  "extend",
  "handBack",
  "close",
  "recordPaper",
  "cancel",
  "suspend",
] as const;

export type Step = (typeof STEPS)[number];

/** A permit that only cannot be judged may yet be accepted: that check waits longer for a source. */
export function allowedSteps({ may, now }: Pick<PermitFile, "may" | "now">): Step[] {
  const refused = now?.tone === "FAILED" ? "accept" : null;
  return STEPS.filter((step) => step !== refused && may.includes(`workPermit.${step}`));
}

type Standing = Pick<PermitFile, "permit" | "overdue" | "alerts" | "now">;

/** The permit is in force, but is not clear, or has an alert that still stands. */
export function isInDoubt({ permit: { status }, alerts, now }: Standing): boolean {
  const inForce = status === "RELEASED" || status === "ACCEPTED";
  return inForce && (now?.clear === false || standingAlerts(alerts).length > 0);
}

/** The usual next step. It is offered only if the permit's `may` list allows it. */
export function nextStep(file: Standing): Step | "check" | null {
  const { permit, overdue } = file;
  if (isInDoubt(file) && !overdue) return "suspend";
  if (permit.status === "HANDED_BACK") return "close";
  if (permit.status === "DRAFT") return "save";
  if (permit.status === "REQUESTED") return "check";
  if (permit.extendTo !== undefined) return "check";
  if (overdue || permit.status === "ACCEPTED") return "handBack";
  if (permit.status === "SUSPENDED") return "check";
  return permit.status === "RELEASED" ? "accept" : null;
}
