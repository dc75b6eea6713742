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

/** What usually comes next. Whether it is offered is for `may` to say. */
export function nextStep({
  permit,
  overdue,
}: Pick<PermitFile, "permit" | "overdue">): Step | "check" | null {
  if (permit.status === "HANDED_BACK") return "close";
  if (permit.status === "DRAFT") return "save";
  if (permit.status === "REQUESTED") return "check";
  if (permit.extendTo !== undefined) return "check";
  if (overdue || permit.status === "ACCEPTED") return "handBack";
  if (permit.status === "SUSPENDED") return "check";
  return permit.status === "RELEASED" ? "accept" : null;
}
