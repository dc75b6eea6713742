import { expect, test } from "vitest";

import type { BoardPermit } from "@/backend";

import { boardRows, dayScale, readDay } from "./layout";

test("no permit and no alarm is left off the board", () => {
  const permits = [
    { id: "1", areaId: "a" },
    { id: "2", areaId: "gone" },
    { id: "3", areaId: null },
  ] as BoardPermit[];
  const areas = [
    { id: "a", alarm: false },
    { id: "quiet", alarm: false },
    { id: "b", alarm: true },
  ];
  expect(boardRows({ areas, permits }).map(({ key }) => key)).toEqual([
    "area b",
    "area a",
    "permit 1",
    "area gone",
    "permit 2",
    "area ",
    "permit 3",
  ]);
});

test("the day is the site's", () => {
  const place = dayScale("2026-09-10", "America/Sao_Paulo");
  expect(place(Date.parse("2026-09-10T15:00:00Z"))).toBe(0.5);
  expect(place(Date.parse("2026-09-10T01:00:00Z"))).toBe(0);
});

test("a day that does not exist is today", () => {
  expect(readDay({ day: "2026-13-01" }).day).toBeUndefined();
});
