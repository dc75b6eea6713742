import "@xyflow/react/base.css";
import "./plan.css";

import { Handle, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import { type ReactElement, useMemo } from "react";
import { ToggleButton } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { TaskView } from "@/backend";
import { Empty } from "@/components/States";
import type { Tasks } from "@/records/executions/fanOut";
import { TaskState, TaskTally } from "@/records/executions/TaskState";

import type { Selecting } from "../selection";
import { NODE_SIZE, planLayout } from "./layout";

type TaskNode = Node<
  { tasks: Tasks; waitsFor: string[] } & Pick<Selecting, keyof Selecting>,
  "task"
>;

const NODE_TYPES = { task: TaskBox };

export default function Plan({
  tasks,
  ...selecting
}: Selecting & { tasks: TaskView[] }): ReactElement {
  const { t } = useTranslation();
  const plan = useMemo(() => planLayout(tasks), [tasks]);
  const check = plan.nodes[0]?.tasks[0].check;
  if (check === undefined) return <Empty>{t("trace.noCalls")}</Empty>;

  const nodes = plan.nodes.map(({ id, tasks: own, x, y }): TaskNode => {
    const after = new Set(own.flatMap((task) => task.after));
    const awaited = tasks
      .filter(({ taskId }) => after.has(taskId))
      .map(({ agentName }) => agentName);
    return {
      id,
      type: "task",
      position: { x, y },
      ...NODE_SIZE,
      data: { tasks: own, waitsFor: [...new Set(awaited)], ...selecting },
    };
  });
  // Screen readers skip the edges, since each box says in words what it waits for.
  const edges = plan.edges.map(({ from, to }) => ({
    id: `${from}>${to}`,
    source: from,
    target: to,
    domAttributes: { "aria-hidden": true },
  }));

  return (
    <div className="plan">
      <ReactFlow
        // The view is fitted once, so a plan that grows is drawn anew.
        key={`${check}/${nodes.length}`}
        aria-label={t("trace.plan", { check })}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        fitView
        fitViewOptions={{ maxZoom: 1, padding: 0.05 }}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        // The attribution's link would take the window out of the application.
        proOptions={{ hideAttribution: true }}
      />
    </div>
  );
}

function TaskBox({ id, data }: NodeProps<TaskNode>): ReactElement {
  const { t } = useTranslation();
  const { tasks, waitsFor, selection, onSelect } = data;
  const [task] = tasks;
  const kind = tasks.length > 1 ? "fanOut" : "task";
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <ToggleButton
        className="plan-task nopan"
        data-kind={kind}
        isSelected={selection?.kind === kind && selection.id === id}
        onChange={() => onSelect({ kind, id })}
      >
        {kind === "task" ? (
          <>
            <strong>{task.agentName}</strong>
            <TaskState task={task} />
          </>
        ) : (
          <>
            <strong>{t("trace.fanOut", { agent: task.agentName, total: tasks.length })}</strong>
            <TaskTally tasks={tasks} most={1} />
          </>
        )}
        {waitsFor.length > 0 && (
          <span className="visually-hidden">
            {t("trace.waitsFor", { agents: waitsFor.join(", ") })}
          </span>
        )}
      </ToggleButton>
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  );
}
