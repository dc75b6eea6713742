import { expect, test } from "vitest";

import { areasOf, joining, withAnother, without } from "./areas";

const apart = ["Yard ", "Tanks"].map((name, key) => ({ key, name, adjacent: [] }));
const joined = joining(apart, 0, 1, true);

test("areas are next to each other both ways, and one with no name is left out", () => {
  expect(areasOf(withAnother(joined))).toEqual([
    { name: "Yard", adjacent: ["Tanks"] },
    { name: "Tanks", adjacent: ["Yard"] },
  ]);
});

test("a new area does not inherit the neighbours of one that was removed", () => {
  expect(withAnother(without(joined, 1)).flatMap(({ adjacent }) => adjacent)).toEqual([]);
});
