import type { ReplayStep } from "@/backend";

/** The nearest milestone in that direction, or that end of the replay if there is none. */
export function milestoneFrom(
  steps: Pick<ReplayStep, "step" | "milestone">[],
  from: number,
  direction: -1 | 1,
): number {
  const milestones = steps.filter(({ milestone }) => milestone).map(({ step }) => step);
  return direction === 1
    ? (milestones.find((step) => step > from) ?? steps.length)
    : (milestones.findLast((step) => step < from) ?? 1);
}
