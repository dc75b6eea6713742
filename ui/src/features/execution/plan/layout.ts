import { Graph, layout } from "@dagrejs/dagre";

import type { TaskView } from "@/backend";

export const NODE_SIZE = { width: 120, height: 48 } as const;

export interface PlanLayout {
  /** By their top left corners. */
  nodes: { task: TaskView; x: number; y: number }[];
  edges: { from: string; to: string }[];
}

/** The latest check as a graph. A task that waits for no other hangs from its parent. */
export function planLayout(allTasks: TaskView[]): PlanLayout {
  const latest = Math.max(...allTasks.map(({ check }) => check));
  const tasks = allTasks.filter(({ check }) => check === latest);
  const edges = tasks.flatMap(({ taskId, parentTaskId, after }) =>
    tasks
      .filter((other) =>
        after.length > 0 ? after.includes(other.taskId) : other.taskId === parentTaskId,
      )
      .map((other) => ({ from: other.taskId, to: taskId })),
  );

  const graph = new Graph().setGraph({ nodesep: 12, ranksep: 40 });
  for (const { taskId } of tasks) graph.setNode(taskId, { ...NODE_SIZE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph, { disableOptimalOrderHeuristic: true });

  const nodes = tasks.map((task) => {
    const centre = graph.node(task.taskId) as { x: number; y: number };
    return { task, x: centre.x - NODE_SIZE.width / 2, y: centre.y - NODE_SIZE.height / 2 };
  });
  return { nodes, edges };
}
