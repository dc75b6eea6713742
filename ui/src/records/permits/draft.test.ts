import { expect, test } from "vitest";

import { byPerson, copyOf, tidied, withRoles } from "./draft";

test("a copy has no number, dates or history", () => {
  const at = "2026-09-10T10:00:00Z";
  const copy = copyOf({
    id: "WP-1",
    version: 4,
    title: "Roof",
    status: "CLOSED",
    startsAt: at,
    endsAt: at,
    extendTo: at,
    started: true,
    onPaper: "7",
  });
  expect(copy).toEqual({ title: "Roof" });
});

test("blank and repeated lines are dropped, and a comma stays in its line", () => {
  const permit = tidied({ title: " ", gasPoints: [" top, left", "", "top, left", "bottom"] });
  expect(permit.title).toBeUndefined();
  expect(permit.gasPoints).toEqual(["top, left", "bottom"]);
});

test("a person keeps their place as their roles change", () => {
  const crew = withRoles(withRoles([], "a", ["WORKER"]), "b", ["WORKER", "SUPERVISOR"]);
  expect(crew).toHaveLength(3);
  expect(byPerson(withRoles(crew, "a", []))).toEqual([
    ["a", []],
    ["b", ["WORKER", "SUPERVISOR"]],
  ]);
});
