import { expect, test } from "vitest";

import { parseDecimal, writeDecimal } from "./decimal";

test("either decimal mark is read", () => {
  expect(parseDecimal(" 19,5 ", "en")).toBe(19.5);
  expect(parseDecimal("0.075", "pt-BR")).toBe(0.075);
  expect(parseDecimal(writeDecimal(1.125, "pt-BR"), "pt-BR")).toBe(1.125);
});

test("what could be a thousand, or is no number, is refused", () => {
  expect(parseDecimal("1,000", "en")).toBeNull();
  expect(parseDecimal("1.000", "pt-BR")).toBeNull();
  for (const text of ["", "four", "1e3", "1.2.3"]) expect(parseDecimal(text, "en")).toBeNull();
});
