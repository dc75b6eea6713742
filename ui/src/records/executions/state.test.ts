import { expect, test } from "vitest";

import { completesRound } from "./state";

const ana = { user: "ana", name: "Ana" };

test("whoever typed a fact completes a round only as its second signer", () => {
  const round = { votes: [], approvalsRequired: 1, typedBy: [ana] };
  expect(completesRound(round, "bruno")).toBe(true);
  expect(completesRound(round, "ana")).toBe(false);
  expect(completesRound({ ...round, approvalsRequired: 2 }, "bruno")).toBe(false);
});
