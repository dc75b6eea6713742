import type { CSSProperties, ReactElement } from "react";
import { Button, type Key, TreeItem, TreeItemContent } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { TaskView } from "@/backend";
import { Icon } from "@/components/Icon";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

import { TaskState, taskOutcome, worstFirst } from "../TaskState";
import type { Stretch, Timeline } from "./timeline";
import type { CallNode } from "./tree";

interface Props {
  node: CallNode;
  axis: Timeline;
  marked: string[];
  expanded: Key[];
}

export function CallRow({ node, axis, marked, expanded }: Props): ReactElement {
  const { t } = useTranslation();
  const isMarked = marked.includes(node.id);
  const name = useName(node);
  // Those words reach into the track, and no agent is at work to draw there.
  const worst = worstTask(node);
  const awaitsPerson = worst !== undefined && taskOutcome(worst) === "AWAITS_PERSON";

  return (
    <TreeItem
      id={node.id}
      className="call-row"
      textValue={isMarked ? `${name}, ${t("trace.marked")}` : name}
      hasChildItems={node.children.length > 0}
      data-kind={node.kind}
      data-marked={isMarked || undefined}
    >
      <TreeItemContent>
        <span className="call-name" title={node.kind === "call" ? node.call.title : undefined}>
          {node.children.length > 0 && (
            <Button slot="chevron">
              <Icon name="chevron" />
            </Button>
          )}
          <span>{name}</span>
        </span>
        <span className="call-track" aria-hidden="true">
          {axis.breaks.map((stretch) => (
            <span key={stretch.left} className="call-break" style={position(stretch)} />
          ))}
          {node.span !== null && !awaitsPerson && (
            <span className="call-bar" style={position(axis.place(node.span))} />
          )}
        </span>
        <span className="call-outcome">
          <Outcome node={node} />
        </span>
      </TreeItemContent>
      {expanded.includes(node.id) &&
        node.children.map((child) => (
          <CallRow key={child.id} node={child} axis={axis} marked={marked} expanded={expanded} />
        ))}
    </TreeItem>
  );
}

function useName(node: CallNode): string {
  const { t } = useTranslation();
  if (node.kind === "call") return node.call.capability;
  if (node.kind === "batch") {
    const { tasks, from } = node;
    return t("trace.batch", { agent: tasks[0].agentName, from: from + 1, to: from + tasks.length });
  }
  const { agentName: agent, parentTaskId, check } = node.task;
  if (parentTaskId === null && check > 1) return t("trace.recheck", { agent, check });
  return node.about === undefined ? agent : `${agent} · ${node.about}`;
}

function worstTask(node: CallNode): TaskView | undefined {
  if (node.kind === "call") return undefined;
  return node.kind === "task" ? node.task : worstFirst(node.tasks)[0];
}

/** How long it took if it went well, and otherwise how it stands. */
function Outcome({ node }: { node: CallNode }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { span } = node;
  const worst = worstTask(node);
  if (worst !== undefined && taskOutcome(worst) !== "COMPLETED") return <TaskState task={worst} />;
  if (node.kind === "call" && node.call.problem !== null) {
    return <Status tone="UNKNOWN">{t("trace.noData")}</Status>;
  }
  if (node.kind === "call" && node.call.distrust !== null) {
    return <Status tone="UNKNOWN">{t("trace.distrusted")}</Status>;
  }
  if (span === null || span.end === null) return <>{t("trace.status.RUNNING")}</>;
  return <>{format.duration(span.end - span.start)}</>;
}

function position({ left, width }: Stretch): CSSProperties {
  return { left: `${left * 100}%`, width: `${width * 100}%` };
}
