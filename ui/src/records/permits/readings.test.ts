import { expect, test } from "vitest";

import type { GasTest } from "@/backend";

import { inOrderOf, pointDue } from "./readings";

const POINTS = ["top", "bottom"];
const NOW = "2026-09-10T11:59:00Z";
const taken = (point: string, minute: number): GasTest => ({
  point,
  at: `2026-09-10T11:${minute}:00Z`,
});

test("the point offered is the one longest untested, and a voided test is none", () => {
  const [top, bottom] = [taken("top", 58), taken("bottom", 57)];
  expect(pointDue(POINTS, [], NOW)).toBe("top");
  expect(pointDue(POINTS, [top, bottom], NOW)).toBe("bottom");
  expect(pointDue(POINTS, [{ ...top, voidedBecause: "typo" }, bottom], NOW)).toBe("top");
});

test("a new round goes in the permit's order", () => {
  expect(pointDue(POINTS, [taken("top", 12), taken("bottom", 10)], NOW)).toBe("top");
  expect(pointDue(POINTS, [taken("top", 45), taken("bottom", 10)], NOW)).toBe("bottom");
});

test("readings are listed in the permit's order, and then the others", () => {
  const tests = ["drain", "bottom", "top"].map((point) => ({ point }));
  expect(inOrderOf(POINTS, tests).map(({ point }) => point)).toEqual(["top", "bottom", "drain"]);
});
