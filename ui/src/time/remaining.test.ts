import { expect, test } from "vitest";

import { remaining } from "./remaining";

const now = Date.parse("2026-03-05T08:00:00Z");

test.each([
  ["2026-03-05T08:12:59Z", 12, "calm"],
  ["2026-03-05T08:09:59Z", 9, "urgent"],
  ["2026-03-05T08:00:01Z", 0, "urgent"],
  ["2026-03-05T08:00:00Z", 0, "over"],
  ["not a date", 0, "over"],
])("until %s leaves %i minutes and is %s", (until, minutes, urgency) => {
  expect(remaining(until, now)).toEqual({ minutes, urgency });
});
