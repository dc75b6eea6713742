import { expect, test } from "vitest";

import { call, task } from "@/records/executions/samples";

import { meaningOf, visibleRows } from "./rows";
import { callTree } from "./tree";

const tree = callTree(
  [task("root"), task("open", { parentTaskId: "root" }), task("shut", { parentTaskId: "root" })],
  [call("seen", "open"), call("hidden", "shut")],
);
const rows = visibleRows(tree, ({ id }) => id !== "shut");

test("a row knows its place, and what is folded away has none", () => {
  expect(rows.map((row) => [row.node.id, row.level, row.position, row.siblings, row.open])).toEqual(
    [
      ["root", 1, 1, 1, true],
      ["open", 2, 1, 2, true],
      ["seen", 3, 1, 1, null],
      ["shut", 2, 2, 2, false],
    ],
  );
});

test.each([
  ["ArrowRight", ["open", "seen", "seen", "toggle"]],
  ["ArrowLeft", ["toggle", "toggle", "open", "root"]],
  ["ArrowDown", ["open", "seen", "shut", "shut"]],
  ["PageUp", ["root", "root", "root", "open"]],
  ["End", ["shut", "shut", "shut", "shut"]],
  ["Tab", [null, null, null, null]],
])("%s, from each row", (key, expected) => {
  const meanings = rows.map((_, from) => meaningOf(key, rows, from, 2));
  expect(meanings.map((to) => (typeof to === "number" ? rows[to]?.node.id : to))).toEqual(expected);
});
