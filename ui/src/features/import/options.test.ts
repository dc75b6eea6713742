import { expect, test } from "vitest";

import { attesting, onSheet, renaming } from "./options";

const said = {
  employer: "Acme",
  columns: { A: "employeeId" },
  attest: { "NR-35": { hours: 8 }, "NR-10": { hours: 40 } },
};

test("another sheet keeps only the employer", () => {
  expect({ ...said, ...onSheet("2026") }).toEqual({ employer: "Acme", sheet: "2026" });
});

test("taking back one course's attestation leaves the others", () => {
  expect(attesting(said, "NR-35")).toEqual({ attest: { "NR-10": { hours: 40 } } });
});

test("an attestation never spreads to rows that are moved into its course", () => {
  expect({ ...said, ...renaming(said, { Escadas: "NR-35" }) }.attest).toBeUndefined();
});
