import { expect, test } from "vitest";

import { type Holder, sameNumber, shortages } from "./rules";

const ana: Holder = { user: "ana", name: "Ana", roles: ["officer", "approver"], employeeId: "1" };

test("an approver who is disabled or has no number is not counted on to sign", () => {
  const others = [
    { ...ana, enabled: false },
    { ...ana, employeeId: null },
  ];
  expect(shortages([ana, ...others])).toEqual(["oneApprover"]);
});

test("three approvers and an officer are enough, and an administrator is neither", () => {
  expect(shortages([ana, ana, ana])).toEqual([]);
  expect(shortages([{ ...ana, roles: ["admin"] }])).toEqual(["noApprover", "noOfficer"]);
});

test("a number is the same without its leading zeros, and not without its others", () => {
  expect(sameNumber("emp-00104", "EMP-104 ")).toBe(true);
  expect(sameNumber("104", "14")).toBe(false);
});
