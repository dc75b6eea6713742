import { expect, test } from "vitest";

import { parseReading, pointDue } from "./readings";

test("a reading is taken only if it can be read one way", () => {
  expect(parseReading(" 20,9 ", "pt-BR")).toBe(20.9);
  expect(parseReading("20.9", "pt-BR")).toBe(20.9);
  expect(parseReading("20,9", "en")).toBe(20.9);
  expect(parseReading("0", "en")).toBe(0);
  expect(parseReading("1.000", "pt-BR")).toBeUndefined();
  for (const text of ["", " ", "1,000", "-1", "1e3", "20.9%", "2 0"]) {
    expect(parseReading(text, "en")).toBeUndefined();
  }
});

test("the point offered is the one longest untested, and a voided test is none", () => {
  const points = ["top", "bottom"];
  expect(pointDue(points, [])).toBe("top");
  expect(pointDue(points, [{ point: "top" }, { point: "bottom" }])).toBe("bottom");
  expect(pointDue(points, [{ point: "top", voidedBecause: "typo" }, { point: "bottom" }])).toBe(
    "top",
  );
});
