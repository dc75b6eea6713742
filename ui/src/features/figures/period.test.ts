import { expect, test } from "vitest";

import { isMonthOf, monthOf, readFiguresSearch } from "./period";

test("a step of a month lands on a whole month, however long", () => {
  expect(monthOf("2028-01-31", 1)).toEqual({ from: "2028-02-01", to: "2028-02-29" });
  expect(monthOf("2028-01-15", -1)).toEqual({ from: "2027-12-01", to: "2027-12-31" });
  expect(isMonthOf("2028-02-10", { from: "2028-02-01", to: "2028-02-29" })).toBe(true);
  expect(isMonthOf("2028-02-10", { from: "2028-02-01", to: "2028-02-28" })).toBe(false);
});

test("an address with no sound period names none", () => {
  const day = "2026-09-10";
  expect(readFiguresSearch({ from: day, to: day })).toEqual({ from: day, to: day });
  for (const to of [undefined, 20260911, "soon", "2026-09-09"])
    expect(readFiguresSearch({ from: day, to })).toEqual({});
});
