import { expect, test } from "vitest";

import { timeline } from "./timeline";

test("work without long waits is drawn to scale", () => {
  const inner = { start: 100, end: 300 };
  const axis = timeline([{ start: 0, end: 400 }, inner], []);
  expect(axis.place(inner)).toEqual({ left: 0.25, width: 0.5 });
  expect(axis.breaks).toEqual([]);
});

test("an hour's wait for a signature leaves most of the width to the work", () => {
  const first = { start: 0, end: 100 };
  const second = { start: 3_600_000, end: 3_600_100 };
  const axis = timeline([first, second], []);
  expect(axis.place(first).width).toBeCloseTo(100 / 220);
  expect(axis.place(second).left).toBeCloseTo(120 / 220);
  expect(axis.breaks).toHaveLength(1);
  expect(axis.breaks[0]?.left).toBeCloseTo(100 / 220);
});

test("a slow call is not shortened", () => {
  const slow = { start: 0, end: 9_000 };
  const axis = timeline([{ start: 0, end: 10_000 }, slow], [slow]);
  expect(axis.place(slow).width).toBe(0.9);
  expect(axis.breaks).toEqual([]);
});

test("what is under way reaches the end of the axis", () => {
  const open = { start: 50, end: null };
  expect(timeline([{ start: 0, end: 100 }, open], []).place(open)).toEqual({
    left: 0.5,
    width: 0.5,
  });
});

test("a single instant has a place", () => {
  const instant = { start: 7, end: 7 };
  expect(timeline([instant], []).place(instant)).toEqual({ left: 0, width: 0 });
});
