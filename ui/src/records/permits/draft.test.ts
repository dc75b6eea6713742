import { expect, test } from "vitest";

import { newField } from "../described/kinds";
import { byPerson, copyOf, startingAt, withRoles } from "./draft";

test("the end follows the start, until the work has begun", () => {
  const today = { startsAt: "2026-09-10T10:00:00.000Z", endsAt: "2026-09-10T12:30:00.000Z" };
  const startsAt = "2026-09-11T10:00:00.000Z";
  expect(startingAt(today, startsAt)).toEqual({ startsAt, endsAt: "2026-09-11T12:30:00.000Z" });
  expect(startingAt({ ...today, started: true }, startsAt)).toEqual({ startsAt });
  expect(startingAt({ endsAt: today.endsAt }, startsAt)).toEqual({ startsAt });
});

test("a copy has the bundle's own fields, and no number, dates or history", () => {
  const at = "2026-09-10T10:00:00Z";
  const permit = {
    vessel: "V-2",
    id: "WP-1",
    version: 4,
    title: "Roof",
    status: "CLOSED",
    startsAt: at,
    endsAt: at,
    extendTo: at,
    started: true,
    onPaper: "7",
  } as const;
  const kept = ["extendTo", "started", "onPaper"];
  const fields = Object.keys(permit).map((name) =>
    newField({ name, label: name, holds: "text", kept: kept.includes(name) }),
  );
  expect(copyOf(permit, fields)).toEqual({ title: "Roof", vessel: "V-2" });
});

test("a person keeps their place as their roles change", () => {
  const crew = withRoles(withRoles([], "a", ["WORKER"]), "b", ["WORKER", "SUPERVISOR"]);
  expect(crew).toHaveLength(3);
  expect(byPerson(withRoles(crew, "a", []))).toEqual([
    ["a", []],
    ["b", ["WORKER", "SUPERVISOR"]],
  ]);
});
