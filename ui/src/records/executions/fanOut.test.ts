import { expect, test } from "vitest";

import { distinctions, fanOuts } from "./fanOut";
import { fannedOut, task } from "./samples";

test("many alike tasks are a fan-out, and a few are not", () => {
  expect(fanOuts(fannedOut(300)).map(({ tasks }) => tasks.length)).toEqual([300]);
  expect(fanOuts(fannedOut(3))).toEqual([]);
});

test("the subtasks of a fan-out make one more, whoever their parent is", () => {
  const people = fannedOut(5);
  const exams = people
    .slice(1)
    .map(({ taskId }) =>
      task(`${taskId}-exam`, { parentTaskId: taskId, agentId: "medical", taskType: "exam" }),
    );
  expect(fanOuts([...people, ...exams]).map(({ tasks }) => tasks.length)).toEqual([5, 5]);
});

test("a task is told from its like by the input that varies", () => {
  expect([...distinctions(fannedOut(2)).values()]).toEqual(["EMP-0", "EMP-1"]);
});

test("or else by the one record that it is limited to", () => {
  const tasks = fannedOut(2)
    .slice(1)
    .map((each, index) => ({ ...each, input: {}, resources: [`employee:E-${index}`] }));
  expect([...distinctions(tasks).values()]).toEqual(["E-0", "E-1"]);
});
