import { expect, test } from "vitest";

import { clockAfter, editedSite, patchBetween, patched, type Scenario } from "./scenario";

test("a patch holds only what changed, and gives back the edited record", () => {
  const from = { hours: 8, course: "NR-35", by: { name: "A", number: 1 }, fitFor: ["HEIGHT"] };
  const to = { course: "NR-35", by: { name: "B" }, fitFor: [], kind: "INITIAL" };
  const patch = patchBetween(from, to);
  expect(patch).toEqual({
    hours: null,
    by: { name: "B", number: null },
    fitFor: [],
    kind: "INITIAL",
  });
  expect(patched(from, patch)).toEqual(to);
});

test("edits and waits add up in order", () => {
  const scenario: Scenario = {
    about: "",
    site: { exams: { X: { result: "FIT" }, Y: { result: "FIT" } } },
    now: "2026-09-10T08:00:00Z",
    steps: [
      { do: "wait", minutes: 30 },
      { do: "edit", patch: { exams: { X: { result: "UNFIT" }, Y: null } } },
      { do: "wait", minutes: 60 },
    ],
  };
  expect(editedSite(scenario)).toEqual({ exams: { X: { result: "UNFIT" } } });
  expect(clockAfter(scenario, 1)).toBe(Date.parse("2026-09-10T08:30:00Z"));
});
