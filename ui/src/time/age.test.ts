import { expect, test } from "vitest";

import { age } from "./age";

test.each([
  [-900, "0 s"],
  [59_999, "59 s"],
  [60_000, "1 min 0 s"],
  [3_599_000, "59 min 59 s"],
  [7_380_000, "2 h 3 min"],
])("%d ms is %s", (ms, words) => {
  expect(age(1_000, 1_000 + ms)).toBe(words);
});
