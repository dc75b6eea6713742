import { expect, test } from "vitest";

import { milestoneFrom } from "./steps";

test("a jump goes to the nearest milestone, or else to the end", () => {
  const steps = [1, 2, 3, 4, 5, 6].map((step) => ({ step, milestone: step === 2 || step === 4 }));
  expect([1, 2, 4, 6].map((from) => milestoneFrom(steps, from, 1))).toEqual([2, 4, 6, 6]);
  expect([6, 4, 2, 1].map((from) => milestoneFrom(steps, from, -1))).toEqual([4, 2, 1, 1]);
});
