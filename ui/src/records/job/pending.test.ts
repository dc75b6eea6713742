import { expect, test } from "vitest";

import type { JobView } from "@/backend";
import type { Kept, Urgent } from "@/session/outbox";

import { newField } from "../described/kinds";
import { type WithPending, withPending } from "./pending";

const at = (minute: number): string => `2026-09-10T11:0${minute}:00Z`;
const GASES = [newField({ name: "x", label: "X", holds: "number", gas: { rule: "r", under: 10 } })];
const VIEW = {
  at: at(6),
  inside: [{ employeeId: "E1", name: "Eva", since: at(5), found: false }],
  crew: [],
  gasTests: [],
} as Partial<JobView> as JobView;

function after(change: Urgent, refusal?: string): WithPending {
  return withPending(VIEW, [{ change, refusal } as Kept], GASES);
}

const EXIT = { type: "entry.record", permitId: "P", employeeId: "E1", direction: "OUT" } as const;

test("an exit takes someone out, unless it was refused or they went in after it", () => {
  expect(after({ ...EXIT, at: at(7) }).inside).toEqual([]);
  expect(after({ ...EXIT, at: at(7) }, "No.").inside).toHaveLength(1);
  expect(after({ ...EXIT, at: at(4) }).inside).toHaveLength(1);
});

test("what stops the work does so even if it was refused", () => {
  const found = after({ ...EXIT, employeeId: "A rescuer", direction: "IN", found: true }, "No.");
  expect([found.halts, found.inside.length]).toEqual([["found"], 2]);
  expect(after({ type: "workPermit.suspend", id: "P", reason: "" }, "No.").halts).toEqual(["stop"]);
});

test.each([
  [9.9, []],
  [10, ["reading"]],
])("a reading of %d is never taken as judged", (x, halts) => {
  const test = { point: "top", x };
  expect(after({ type: "gasTest.record", test })).toMatchObject({ halts, unjudged: true });
});

test("an exit takes out one of two namesakes, even once the view has it", () => {
  const inside = [1, 2].map((n) => ({ employeeId: "E1", name: null, since: at(n), found: true }));
  const exits = [{ change: { ...EXIT, at: at(7) }, since: at(1) } as Kept];
  for (const listed of [inside, inside.slice(1)])
    expect(withPending({ ...VIEW, inside: listed }, exits, GASES).inside).toEqual(inside.slice(1));
});

test("of what another user left unsent, only the dangers count", () => {
  const changes: Urgent[] = [
    { ...EXIT, at: at(7) },
    ...[1, 10].map((x) => ({ type: "gasTest.record" as const, test: { point: "top", x } })),
    { ...EXIT, employeeId: "A rescuer", direction: "IN", found: true },
    { type: "workPermit.suspend", id: "P", reason: "" },
  ];
  const job = withPending(
    VIEW,
    [],
    GASES,
    changes.map((change) => ({ change }) as Kept),
  );
  expect(job.left.map(({ halt }) => halt)).toEqual(["reading", "found", "stop"]);
  expect(job.inside.map(({ employeeId }) => employeeId)).toEqual(["E1", "A rescuer"]);
});
