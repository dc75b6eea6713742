import type { EvidenceView, TaskView } from "@/backend";

import type { Span } from "./timeline";

export type CallNode = { id: string; span: Span | null; children: CallNode[] } & (
  { kind: "task"; task: TaskView } | { kind: "call"; call: EvidenceView }
);

/** Tasks under their parents, each with its own calls before its subtasks. */
export function callTree(tasks: TaskView[], evidence: EvidenceView[]): CallNode[] {
  const roots: CallNode[] = [];
  const nodes = new Map<string | null, CallNode>();

  for (const task of tasks) {
    const calls = evidence.filter(({ taskId }) => taskId === task.taskId).map(callNode);
    const node: CallNode = {
      kind: "task",
      id: task.taskId,
      task,
      span: spanOf(task),
      children: calls,
    };
    (nodes.get(task.parentTaskId)?.children ?? roots).push(node);
    nodes.set(task.taskId, node);
  }
  // The release and its read-back belong to no task.
  roots.push(...evidence.filter(({ taskId }) => !nodes.has(taskId)).map(callNode));

  const start = ({ span }: CallNode): number => span?.start ?? Number.MAX_SAFE_INTEGER;
  return roots.sort((a, b) => start(a) - start(b));
}

export function flatten(nodes: CallNode[]): CallNode[] {
  return nodes.flatMap((node) => [node, ...flatten(node.children)]);
}

/** The nodes that must be open for those with these ids to be seen. */
export function ancestorsOf(nodes: CallNode[], ids: string[]): string[] {
  return flatten(nodes)
    .filter(({ children }) => flatten(children).some(({ id }) => ids.includes(id)))
    .map(({ id }) => id);
}

function callNode(call: EvidenceView): CallNode {
  return { kind: "call", id: call.evidenceId, call, span: spanOf(call), children: [] };
}

function spanOf({ startedAt, endedAt }: TaskView | EvidenceView): Span | null {
  if (startedAt === null) return null;
  return { start: Date.parse(startedAt), end: endedAt === null ? null : Date.parse(endedAt) };
}
