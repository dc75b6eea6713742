import { expect, test } from "vitest";

import { shortName } from "./site";

test("a short name keeps only plain letters, digits and inner hyphens", () => {
  expect(shortName(" Refinaria São João (2) ")).toBe("refinaria-sao-joao-2");
});
