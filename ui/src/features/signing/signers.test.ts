import { expect, test } from "vitest";

import { awaited, meaningOf } from "./signers";

test("a review with no conflict asks for another check", () => {
  const conflict = { rule: "", claims: [], resolution: null };
  expect(awaited({ state: "WAITING_REVIEW", conflict })).toBe("RESOLVE");
  expect(awaited({ state: "WAITING_REVIEW", conflict: null })).toBe("RETRY");
});

test("of the endings, only an unverified one can be signed", () => {
  expect(awaited({ state: "UNVERIFIED", conflict: null })).toBe("SETTLE");
  expect(awaited({ state: "FAILED", conflict: null })).toBeNull();
});

test("retrying and settling are sent as resolutions", () => {
  expect([meaningOf("RETRY"), meaningOf("SETTLE")]).toEqual(["RESOLVE", "RESOLVE"]);
});
