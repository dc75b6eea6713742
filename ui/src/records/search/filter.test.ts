import { expect, test } from "vitest";

import { countFilters, readFilter } from "./filter";

test("a filter takes from the address only what makes sense", () => {
  const filter = readFilter({
    permit: 1001,
    area: " ",
    rule: {},
    state: "HAPPY",
    from: "2026-02-30",
    to: "2026-02-28",
    other: "x",
  });
  expect(filter).toEqual({ permit: "1001", to: "2026-02-28" });
  expect(countFilters(filter)).toBe(2);
});
