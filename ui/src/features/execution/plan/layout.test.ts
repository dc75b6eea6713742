import { expect, test } from "vitest";

import { fannedOut, task } from "@/records/executions/samples";

import { NODE_SIZE, planLayout } from "./layout";

const plan = planLayout([
  task("earlier"),
  task("supervisor", { check: 2 }),
  task("training", { check: 2, parentTaskId: "supervisor" }),
  task("risk", { check: 2, parentTaskId: "supervisor" }),
  task("decision", { check: 2, parentTaskId: "supervisor", after: ["training", "risk"] }),
]);

test("the latest check's tasks hang from what they wait for, or else from their parent", () => {
  expect(plan.nodes.map((node) => node.id)).not.toContain("earlier");
  expect(plan.edges.map(({ from, to }) => `${from}>${to}`)).toEqual([
    "supervisor>training",
    "supervisor>risk",
    "training>decision",
    "risk>decision",
  ]);
});

test("parallel tasks share a row without overlapping", () => {
  const [, training, risk] = plan.nodes;
  expect(new Set(plan.nodes.map(({ y }) => y)).size).toBe(3);
  expect(training?.y).toBe(risk?.y);
  expect(Math.abs((training?.x ?? 0) - (risk?.x ?? 0))).toBeGreaterThan(NODE_SIZE.width);
});

test("no tasks make an empty plan", () => {
  expect(planLayout([])).toEqual({ nodes: [], edges: [] });
});

test("a fan-out of hundreds is one box, with one line in and one out", () => {
  const tasks = fannedOut(300);
  const after = tasks.slice(1).map(({ taskId }) => taskId);
  const { nodes, edges } = planLayout([...tasks, task("sum", { parentTaskId: "root", after })]);
  expect(nodes.map((node) => node.tasks.length)).toEqual([1, 300, 1]);
  expect(edges).toHaveLength(2);
});
