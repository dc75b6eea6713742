import { expect, test } from "vitest";

import type { IsolationState, PermitStatus } from "@/backend";

import { type Act, acts } from "./isolationActs";

function offered(status: PermitStatus, state?: IsolationState, point = "V-9"): Act[] {
  const may = ["isolation.save", "isolation.reportRemoved"];
  return acts({ point, state }, { permit: { status, isolationPoints: ["v-9"] }, may });
}

test("a point that a permit relies on is applied, verified or found removed, and never removed", () => {
  expect(offered("REQUESTED")).toEqual(["APPLIED"]);
  expect(offered("REQUESTED", "APPLIED")).toEqual(["VERIFIED", "found"]);
  expect(offered("HANDED_BACK", "VERIFIED")).toEqual(["found"]);
  expect(offered("SUSPENDED", "REMOVED")).toEqual(["APPLIED"]);
});

test("once the permit is over or no longer lists it, it can only be removed", () => {
  expect(offered("CLOSED", "VERIFIED")).toEqual(["REMOVED"]);
  expect(offered("CLOSED", "REMOVED")).toEqual([]);
  expect(offered("REQUESTED", "APPLIED", "V-1")).toEqual(["REMOVED"]);
});
