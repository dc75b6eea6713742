import { expect, test } from "vitest";

import { matchingPermits, standingExecution } from "./items";
import { item } from "./samples";

test("an unchecked permit does not open its old execution", () => {
  expect(standingExecution(item("NOT_CHECKED", "A"))).toBeNull();
  expect(standingExecution(item("BLOCKED", "A"))).toBe("e");
});

test("a search ignores case and accents", () => {
  const tank = item("BLOCKED", "WP-2", "Inspeção interna");
  expect(matchingPermits([item("BLOCKED", "WP-1"), tank], "INSPECAO")).toEqual([tank]);
});

test("a search lists a permit once, and an exact id first", () => {
  const items = [item("ALERTS", "WP-10"), item("BLOCKED", "WP-10"), item("RECENT", "WP-1")];
  expect(matchingPermits(items, "wp-1").map(({ permitId }) => permitId)).toEqual(["WP-1", "WP-10"]);
});
