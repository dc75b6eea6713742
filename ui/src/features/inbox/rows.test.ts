import { expect, test } from "vitest";

import type { InboxItem, Section } from "@/backend";

import { attentionCount, inboxRows, matchingPermits, standingExecution } from "./rows";

function item(section: Section, permitId: string, title: string | null = null): InboxItem {
  return {
    section,
    permitId,
    title,
    executionId: "e",
    state: null,
    message: "",
    tone: "NORMAL",
    at: null,
    runsOutAt: null,
  };
}

test("each section gets one heading, and the order is kept", () => {
  const rows = inboxRows([item("NEEDS_YOU", "B"), item("NEEDS_YOU", "A"), item("BLOCKED", "C")]);
  expect(rows.map((row) => (row.kind === "item" ? row.item.permitId : row.section))).toEqual([
    "NEEDS_YOU",
    "B",
    "A",
    "BLOCKED",
    "C",
  ]);
});

test("an execution in two sections has two rows, and counts once", () => {
  const items = [item("ALERTS", "A"), item("NEEDS_YOU", "A")];
  expect(new Set(inboxRows(items).map(({ key }) => key)).size).toBe(4);
  expect(attentionCount(items)).toBe(1);
});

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
