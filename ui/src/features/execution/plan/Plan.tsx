import "@xyflow/react/base.css";
import "./plan.css";

import { Handle, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import { type ReactElement, useMemo } from "react";
import { ToggleButton } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { TaskView } from "@/backend";
import { Empty } from "@/components/States";

import type { Selecting } from "../selection";
import { TaskState } from "../TaskState";
import { NODE_SIZE, planLayout } from "./layout";

type TaskNode = Node<
  { task: TaskView; waitsFor: string[] } & Pick<Selecting, keyof Selecting>,
  "task"
>;

const NODE_TYPES = { task: TaskBox };

export default function Plan({
  tasks,
  ...selecting
}: Selecting & { tasks: TaskView[] }): ReactElement {
  const { t } = useTranslation();
  const plan = useMemo(() => planLayout(tasks), [tasks]);
  const check = plan.nodes[0]?.task.check;
  if (check === undefined) return <Empty>{t("trace.noCalls")}</Empty>;

  const nodes = plan.nodes.map(({ task, x, y }): TaskNode => {
    const awaited = tasks.filter(({ taskId }) => task.after.includes(taskId));
    return {
      id: task.taskId,
      type: "task",
      position: { x, y },
      ...NODE_SIZE,
      data: { task, waitsFor: awaited.map(({ agentName }) => agentName), ...selecting },
    };
  });
  // Each box says in words what it waits for, so the lines are left to the eye.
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
        // Its link would lead the window out of the application.
        proOptions={{ hideAttribution: true }}
      />
    </div>
  );
}

function TaskBox({ data }: NodeProps<TaskNode>): ReactElement {
  const { t } = useTranslation();
  const { task, waitsFor, selection, onSelect } = data;
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <ToggleButton
        className="plan-task nopan"
        isSelected={selection?.kind === "task" && selection.id === task.taskId}
        onChange={() => onSelect({ kind: "task", id: task.taskId })}
      >
        <strong>{task.agentName}</strong>
        <TaskState task={task} />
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
