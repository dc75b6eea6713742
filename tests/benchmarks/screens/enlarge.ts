import type { ExecutionView, HistoryLine } from "../../../ui/src/backend/generated";

type People = Pick<ExecutionView, "tasks" | "evidence" | "findings" | "messages" | "answer">;

/**
 * Repeats a question about everyone, for new people at later times, until it has that many tasks.
 * Its history is stretched to one line for each event, though a real one lists only milestones.
 */
export function enlarge(real: ExecutionView, tasks: number, events: number): ExecutionView {
  const subtasks = real.tasks.filter(({ parentTaskId }) => parentTaskId !== null);
  const own = new Set<string | null>(subtasks.map(({ taskId }) => taskId));
  const people: People = {
    tasks: subtasks,
    evidence: real.evidence.filter(({ taskId }) => own.has(taskId)),
    findings: real.findings,
    messages: real.messages,
    answer: real.answer,
  };
  const lastedMs = Date.parse(real.endedAt ?? real.startedAt) - Date.parse(real.startedAt);
  const length = Math.ceil((tasks - real.tasks.length) / subtasks.length);
  const copies = Array.from({ length }, (_, index) => copyOf(people, index + 1, lastedMs));
  const all = [real, ...copies];

  return {
    ...real,
    // A plan creates all the tasks of one step before those of the next.
    tasks: [...new Set(real.tasks.map(({ taskType }) => taskType))].flatMap((type) =>
      all.flatMap((each) => each.tasks.filter(({ taskType }) => taskType === type)),
    ),
    evidence: all.flatMap((each) => each.evidence),
    findings: all.flatMap((each) => each.findings),
    messages: all.flatMap((each) => each.messages),
    answer: real.answer && { ...real.answer, rows: all.flatMap((each) => each.answer?.rows ?? []) },
    history: Array.from(
      { length: events },
      (_, index) => real.history[index % real.history.length] as HistoryLine,
    ),
  };
}

function copyOf(people: People, copy: number, lastedMs: number): People {
  const later = (at: string): string => new Date(Date.parse(at) + copy * lastedMs).toISOString();
  const text = JSON.stringify(people)
    .replace(/\b(EMP|EV)-\d+/g, (id) => `${id}-${copy}`)
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, later);
  return JSON.parse(text) as People;
}
