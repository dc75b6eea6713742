import { expect, test } from "vitest";

import { at, call, fannedOut, task } from "@/records/executions/samples";

import { ancestorsOf, type CallNode, callTree } from "./tree";

function outline(nodes: CallNode[]): string {
  return nodes
    .map(({ id, children }) => (children.length > 0 ? `${id}(${outline(children)})` : id))
    .join(" ");
}

const tasks = [
  task("first"),
  task("training", { parentTaskId: "first" }),
  task("risk", { parentTaskId: "first" }),
  task("second", { check: 2, startedAt: at(500) }),
];

test("calls sit under their task, ahead of its subtasks", () => {
  const tree = callTree(tasks, [call("certificates", "training"), call("permit", "first")]);
  expect(outline(tree)).toBe("first(permit training(certificates) risk) second");
});

test("calls that belong to no task are roots, in the order of time", () => {
  const tree = callTree(tasks, [call("release", null, 600), call("stray", "gone", 100)]);
  expect(outline(tree)).toBe("first(training risk) stray second release");
});

test("a task that has not started comes last and has no span", () => {
  const tree = callTree([task("queued", { startedAt: null, endedAt: null }), task("done")], []);
  expect(tree.map(({ id, span }) => [id, span])).toEqual([
    ["done", { start: 0, end: 10 }],
    ["queued", null],
  ]);
});

test("revealing a call opens only the tasks above it", () => {
  const tree = callTree(tasks, [call("certificates", "training"), call("gas", "risk")]);
  expect(ancestorsOf(tree, ["certificates"])).toEqual(["first", "training"]);
});

test("a long fan-out is folded into batches, which open to reveal a call", () => {
  const tree = callTree(fannedOut(60), [call("read", "t30")]);
  expect(tree[0]?.children.map(({ children }) => children.length)).toEqual([25, 25, 10]);
  expect(ancestorsOf(tree, ["read"])).toEqual(["root", "batch/t25", "t30"]);
});
