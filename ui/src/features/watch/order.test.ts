import { expect, test } from "vitest";

import type { AlertView } from "@/backend";

import { inTurns } from "./order";

test("one permit's alerts do not hide another's", () => {
  const alerts = ["A1", "A2", "B1", "B2"].map((id) => ({ id, permitId: id[0] }) as AlertView);
  expect(inTurns(alerts).map(({ id }) => id)).toEqual(["A1", "B1", "A2", "B2"]);
});
