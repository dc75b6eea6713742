import { expect, test } from "vitest";

import type { CrewMember } from "@/backend";
import { finding } from "@/records/executions/samples";

import { crewTables, problemGroups } from "./findings";

function member(employeeId: string): CrewMember {
  return { employeeId, name: null, roles: [] };
}

test("problems that share a verdict and a message are grouped, in the order given", () => {
  const down = { verdict: "UNKNOWN", message: "No answer." } as const;
  const groups = problemGroups([
    finding("gas.fresh", "WP", { verdict: "FAIL", message: "No answer." }),
    finding("exam.valid", "A", down),
    finding("gas.toxic", "WP", { verdict: "UNKNOWN" }),
    finding("exam.valid", "B", down),
    finding("crew.active", "A"),
  ]);
  expect(groups.map((group) => group.map(({ rule, subject }) => `${rule} ${subject}`))).toEqual([
    ["gas.fresh WP"],
    ["exam.valid A", "exam.valid B"],
    ["gas.toxic WP"],
  ]);
});

test("a rule that does not apply to someone leaves their cell empty", () => {
  const height = finding("training.height", "B");
  const [table] = crewTables([height], [member("A"), member("B")], 3);
  expect(table?.rows).toEqual([{ rule: height, cells: [null, height] }]);
});

test("every finding has a cell, even of a large crew or of someone not listed in it", () => {
  const findings = ["A", "B", "C", "unlisted"].map((id) => finding("crew.active", id));
  const tables = crewTables(findings, ["A", "B", "C"].map(member), 3);
  expect(tables.map(({ people }) => people.length)).toEqual([3, 1]);
  expect(tables.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells))).toEqual(findings);
});
