import type { ComparedFinding, ExecutionView, TaskView } from "@/backend";
import { distinctions } from "@/records/executions/fanOut";

export interface Pair<Item> {
  key: string;
  /** Whichever side has it, to name the row by. */
  either: Item;
  before?: Item;
  after?: Item;
}

export interface TaskSide {
  task: TaskView;
  about: string | undefined;
  /** The capabilities that it called, sorted, since calls made together come in any order. */
  calls: string[];
}

/** Matches by key. Items of one side that share a key are matched in their order. */
function pair<Item>(before: Item[], after: Item[], keyOf: (item: Item) => string): Pair<Item>[] {
  const pairs = new Map<string, Pair<Item>>();
  for (const [side, items] of [
    ["before", before],
    ["after", after],
  ] as const) {
    const seen = new Map<string, number>();
    for (const item of items) {
      const repeat = seen.get(keyOf(item)) ?? 0;
      seen.set(keyOf(item), repeat + 1);
      const key = `${keyOf(item)}#${repeat}`;
      pairs.set(key, { key, either: item, ...pairs.get(key), [side]: item });
    }
  }
  return [...pairs.values()];
}

export function findingDiffers({ before, after }: Pair<ComparedFinding>): boolean {
  return before?.differs === true || after?.differs === true;
}

/** By rule and subject, the differences first. */
export function pairFindings(
  before: ComparedFinding[],
  after: ComparedFinding[],
): Pair<ComparedFinding>[] {
  return pair(before, after, ({ rule, subject }) => `${rule}/${subject}`).sort(
    (a, b) => Number(findingDiffers(b)) - Number(findingDiffers(a)),
  );
}

export function tasksOf(
  view: Pick<ExecutionView, "tasks" | "evidence">,
  check: number,
): TaskSide[] {
  const names = distinctions(view.tasks);
  return view.tasks
    .filter((task) => task.check === check)
    .map((task) => ({
      task,
      about: names.get(task.taskId),
      calls: view.evidence
        .filter(({ taskId }) => taskId === task.taskId)
        .map(({ capability }) => capability)
        .sort(),
    }));
}

/** A task's id is its check's number and then its path. */
function pathOf(taskId: string): string {
  return taskId.replace(/^\d+/, "");
}

/** One tree of both sides' tasks, each under its parent. */
export function pairTasks(
  before: TaskSide[],
  after: TaskSide[],
): (Pair<TaskSide> & { depth: number })[] {
  const children = new Map<string | null, Pair<TaskSide>[]>();
  for (const each of pair(before, after, ({ task }) => pathOf(task.taskId))) {
    const { parentTaskId } = each.either.task;
    const parent = parentTaskId === null ? null : pathOf(parentTaskId);
    children.set(parent, [...(children.get(parent) ?? []), each]);
  }
  const under = (parent: string | null, depth: number): (Pair<TaskSide> & { depth: number })[] =>
    (children.get(parent) ?? []).flatMap((each) => [
      { ...each, depth },
      ...under(pathOf(each.either.task.taskId), depth + 1),
    ]);
  return under(null, 0);
}

export function taskDiffers({ before, after }: Pair<TaskSide>): boolean {
  const [was, is] = [before, after].map((side) => {
    if (side === undefined) return null;
    const { agentId, agentVersion, status, result, costMicros } = side.task;
    return JSON.stringify([agentId, agentVersion, status, result, costMicros, side.calls]);
  });
  return was !== is;
}
