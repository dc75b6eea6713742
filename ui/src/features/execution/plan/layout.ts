import { Graph, layout } from "@dagrejs/dagre";

import type { TaskView } from "@/backend";
import { fanOuts, type Tasks } from "@/records/executions/fanOut";

export const NODE_SIZE = { width: 120, height: 48 } as const;

export interface PlanLayout {
  /** By their top left corners. Each is one task, or a whole fan-out. */
  nodes: { id: string; tasks: Tasks; x: number; y: number }[];
  edges: { from: string; to: string }[];
}

/** The latest check as a graph. A task that waits for no other hangs from its parent. */
export function planLayout(allTasks: TaskView[]): PlanLayout {
  const latest = Math.max(...allTasks.map(({ check }) => check));
  const tasks = allTasks.filter(({ check }) => check === latest);

  const boxOf = new Map<string | null, { id: string; tasks: Tasks }>(
    tasks.map((task) => [task.taskId, { id: task.taskId, tasks: [task] }]),
  );
  for (const fanOut of fanOuts(tasks)) {
    for (const { taskId } of fanOut.tasks) boxOf.set(taskId, fanOut);
  }
  const boxes = [...new Set(boxOf.values())];
  const edges = boxes.flatMap((box) => {
    const above = box.tasks.flatMap(({ parentTaskId, after }) =>
      (after.length > 0 ? after : [parentTaskId]).flatMap((id) => boxOf.get(id)?.id ?? []),
    );
    return [...new Set(above)].filter((id) => id !== box.id).map((from) => ({ from, to: box.id }));
  });

  const graph = new Graph().setGraph({ nodesep: 12, ranksep: 40 });
  for (const { id } of boxes) graph.setNode(id, { ...NODE_SIZE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph, { disableOptimalOrderHeuristic: true });

  const nodes = boxes.map((box) => {
    const centre = graph.node(box.id) as { x: number; y: number };
    return { ...box, x: centre.x - NODE_SIZE.width / 2, y: centre.y - NODE_SIZE.height / 2 };
  });
  return { nodes, edges };
}
