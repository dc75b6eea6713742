import { expect, test } from "vitest";

import { call, finding } from "@/records/executions/samples";

import { evidenceOf } from "./selection";

test("a finding's own record comes before those that others share", () => {
  const training = finding("training", "EMP-1", {
    evidenceIds: ["permit", "person", "certificates"],
  });
  const findings = [
    training,
    finding("medical", "EMP-1", { evidenceIds: ["permit", "person"] }),
    finding("risk", "WP-1", { evidenceIds: ["permit"] }),
  ];
  const evidence = ["permit", "person", "certificates", "other"].map((id) => call(id, "t"));
  expect(evidenceOf({ findings, evidence }, training).map(({ title }) => title)).toEqual([
    "certificates",
    "person",
    "permit",
  ]);
});
