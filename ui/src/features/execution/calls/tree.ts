import type { EvidenceView, TaskView } from "@/backend";
import { distinctions, type Tasks } from "@/records/executions/fanOut";

import type { Span } from "./timeline";

const BATCH_SIZE = 25;

export type CallNode = { id: string; span: Span | null; children: CallNode[] } & (
  | { kind: "task"; task: TaskView; about: string | undefined }
  | { kind: "call"; call: EvidenceView }
  | { kind: "batch"; tasks: Tasks; from: number }
);

/** Tasks under their parents, each with its own calls before its subtasks. */
export function callTree(tasks: TaskView[], evidence: EvidenceView[]): CallNode[] {
  const roots: CallNode[] = [];
  const nodes = new Map<string | null, CallNode>();
  const places: [node: CallNode, siblings: CallNode[]][] = [];
  const names = distinctions(tasks);

  for (const task of tasks) {
    const node: CallNode = {
      kind: "task",
      id: task.taskId,
      task,
      about: names.get(task.taskId),
      span: spanOf(task),
      children: [],
    };
    places.push([node, nodes.get(task.parentTaskId)?.children ?? roots]);
    nodes.set(task.taskId, node);
  }
  // The release and its read-back belong to no task.
  const strays: CallNode[] = [];
  for (const call of evidence) (nodes.get(call.taskId)?.children ?? strays).push(callNode(call));
  for (const [node, siblings] of places) siblings.push(node);
  for (const node of nodes.values()) node.children = batched(node.children);

  const start = ({ span }: CallNode): number => span?.start ?? Number.MAX_SAFE_INTEGER;
  return [...roots, ...strays].sort((a, b) => start(a) - start(b));
}

export function flatten(nodes: CallNode[], into: CallNode[] = []): CallNode[] {
  for (const node of nodes) {
    into.push(node);
    flatten(node.children, into);
  }
  return into;
}

/** The nodes that must be open for those with these ids to be seen. */
export function ancestorsOf(nodes: CallNode[], ids: string[]): string[] {
  if (ids.length === 0) return [];
  return nodes.flatMap(({ id, children }) => {
    const below = ancestorsOf(children, ids);
    const holds = below.length > 0 || children.some((child) => ids.includes(child.id));
    return holds ? [id, ...below] : [];
  });
}

/** Folds each long run of one agent's tasks into batches, so that hundreds take a few rows. */
function batched(siblings: CallNode[]): CallNode[] {
  if (siblings.length <= BATCH_SIZE) return siblings;
  const runs: CallNode[][] = [];
  const agentOf = (node?: CallNode): string | null =>
    node?.kind === "task" ? node.task.agentId : null;
  for (const node of siblings) {
    const run = runs.at(-1);
    if (agentOf(node) !== null && agentOf(node) === agentOf(run?.[0])) run?.push(node);
    else runs.push([node]);
  }
  return runs.flatMap((run) =>
    run.length <= BATCH_SIZE
      ? run
      : run.flatMap((_, from) =>
          from % BATCH_SIZE === 0 ? batch(run.slice(from, from + BATCH_SIZE), from) : [],
        ),
  );
}

function batch(children: CallNode[], from: number): CallNode[] {
  const [first, ...rest] = children.flatMap((node) => (node.kind === "task" ? node.task : []));
  if (first === undefined) return [];
  const spans = children.flatMap(({ span }) => span ?? []);
  const end = Math.max(...spans.map((span) => span.end ?? Infinity));
  const span =
    spans.length === 0
      ? null
      : { start: Math.min(...spans.map(({ start }) => start)), end: end === Infinity ? null : end };
  return [
    { kind: "batch", id: `batch/${first.taskId}`, tasks: [first, ...rest], from, span, children },
  ];
}

function callNode(call: EvidenceView): CallNode {
  return { kind: "call", id: call.evidenceId, call, span: spanOf(call), children: [] };
}

function spanOf({ startedAt, endedAt }: TaskView | EvidenceView): Span | null {
  if (startedAt === null) return null;
  return { start: Date.parse(startedAt), end: endedAt === null ? null : Date.parse(endedAt) };
}
