import type { PermitFile } from "@/backend";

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

export function allowedSteps({ may }: Pick<PermitFile, "may">): Step[] {
  return STEPS.filter((step) => may.includes(`workPermit.${step}`));
}

type Standing = Pick<PermitFile, "permit" | "overdue" | "alerts">;

/** The permit is in force, but has an alert that has not cleared. */
export function isInDoubt({ permit: { status }, alerts }: Standing): boolean {
  const inForce = status === "RELEASED" || status === "ACCEPTED";
  return inForce && alerts.some(({ clearedAt }) => clearedAt === null);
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
