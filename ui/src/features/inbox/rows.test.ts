import { expect, test } from "vitest";

import { item } from "@/records/inbox/samples";

import { attentionCount, inboxRows } from "./rows";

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
