import { expect, test } from "vitest";

import type { ComparedFinding } from "@/backend";
import { call, finding, task } from "@/records/executions/samples";

import { pairFindings, pairTasks, taskDiffers, tasksOf } from "./pairs";

const compared = (rule: string, subject: string, differs = false): ComparedFinding => ({
  ...finding(rule, subject),
  differs,
});

test("findings meet by rule and subject, the differences first, and none is lost", () => {
  const pairs = pairFindings(
    [compared("exam", "A"), compared("exam", "A"), compared("gone", "A", true)],
    [compared("exam", "B", true), compared("exam", "A"), compared("exam", "A")],
  );
  expect(pairs.map(({ before, after }) => [before?.message, after?.message])).toEqual([
    ["gone of A", undefined],
    [undefined, "exam of B"],
    ["exam of A", "exam of A"],
    ["exam of A", "exam of A"],
  ]);
});

test("tasks meet by path whatever their check, and a new one stands under its parent", () => {
  const tree = (check: number, ...paths: string[]): ReturnType<typeof task>[] =>
    paths.map((path) => {
      const id = `${check}${path}`;
      return task(id, {
        check,
        agentId: path,
        parentTaskId: path === "" ? null : id.replace(/\/\w+$/, ""),
      });
    });
  const before = { tasks: [...tree(1, "", "/old"), ...tree(2, "", "/a", "/b")], evidence: [] };
  const after = { tasks: tree(1, "", "/a", "/b", "/a/x"), evidence: [call("EV-1", "1/b")] };
  const pairs = pairTasks(tasksOf(before, 2), tasksOf(after, 1));
  expect(pairs.map((each) => [each.either.task.agentId, each.depth, taskDiffers(each)])).toEqual([
    ["", 0, false],
    ["/a", 1, false],
    ["/a/x", 2, true],
    ["/b", 1, true],
  ]);
});
