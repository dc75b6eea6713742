import { expect, test } from "vitest";

import { news } from "./news";

test("each wait is news once, and what was there at sign-in never is", () => {
  const reads = [["a"], ["a", "b"], ["b", "a"], ["a"], ["a", "b"]];
  expect(reads.map((ids) => [...news("ana", ids)])).toEqual([[], ["b"], [], [], ["b"]]);
  expect([...news("bruno", ["c"])]).toEqual([]);
});
