import type { JsonValue, TaskView } from "@/backend";

/** Up to this many alike tasks are drawn one by one. */
const MOST_APART = 4;

export type Tasks = [TaskView, ...TaskView[]];

/** Many tasks of one type at the same place in a check, each about its own subject. */
export interface FanOut {
  id: string;
  tasks: Tasks;
}

/** Parents must come before their children. The subtasks of a fan-out make fan-outs of their own. */
export function fanOuts(tasks: TaskView[]): FanOut[] {
  const places = new Map<string | null, string>();
  const alike = new Map<string, Tasks>();
  for (const task of tasks) {
    const place = `${places.get(task.parentTaskId) ?? task.check}/${task.agentId}:${task.taskType}`;
    places.set(task.taskId, place);
    const group = alike.get(place);
    if (group === undefined) alike.set(place, [task]);
    else group.push(task);
  }
  return [...alike]
    .filter(([, group]) => group.length > MOST_APART)
    .map(([id, group]) => ({ id, tasks: group }));
}

/** By task id, a label that tells alike tasks apart: the input fields or resource that differ. */
export function distinctions(tasks: TaskView[]): Map<string, string> {
  // By kind of task and field: the one value that they share, or null.
  const kinds = new Map<string, Map<string, string | null>>();
  const described = tasks.map((task) => {
    const kind = `${task.check}/${task.agentId}/${task.taskType}`;
    const shared = kinds.get(kind) ?? new Map<string, string | null>();
    kinds.set(kind, shared);
    const own = traits(task);
    for (const [field, value] of own) {
      shared.set(field, !shared.has(field) || shared.get(field) === value ? value : null);
    }
    return { task, own, shared };
  });

  const names = new Map<string, string>();
  for (const { task, own, shared } of described) {
    const varying = own.filter(([field]) => shared.get(field) === null).map(([, value]) => value);
    if (varying.length > 0) names.set(task.taskId, [...new Set(varying)].join(", "));
  }
  return names;
}

/** What a task is about, in a few words. */
export function subjectsOf(task: TaskView): string[] {
  return [...new Set(traits(task).map(([, value]) => value))];
}

function traits({ input, resources }: TaskView): [field: string, value: string][] {
  const only = resources.length === 1 ? resources[0]?.replace(/^\w+:/, "") : undefined;
  return only === undefined ? inputFields(input) : [...inputFields(input), ["#resource", only]];
}

export function inputFields(input: JsonValue): [field: string, value: string][] {
  if (input === null) return [];
  if (typeof input !== "object" || Array.isArray(input)) return [["", plain(input)]];
  return Object.entries(input).map(([field, value]) => [field, plain(value)]);
}

function plain(value: JsonValue): string {
  if (Array.isArray(value)) return value.map(plain).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}
