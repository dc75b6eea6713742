import type { CSSProperties, ReactElement } from "react";
import { Button, TreeItem, TreeItemContent } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

import { TaskState, taskOutcome } from "../TaskState";
import type { Stretch, Timeline } from "./timeline";
import type { CallNode } from "./tree";

interface Props {
  node: CallNode;
  axis: Timeline;
  marked: string[];
}

export function CallRow({ node, axis, marked }: Props): ReactElement {
  const { t } = useTranslation();
  const isMarked = marked.includes(node.id);
  let name = node.kind === "call" ? node.call.capability : node.task.agentName;
  if (node.kind === "task" && node.task.parentTaskId === null && node.task.check > 1) {
    name = t("trace.recheck", { agent: name, check: node.task.check });
  }

  return (
    <TreeItem
      id={node.id}
      className="call-row"
      textValue={isMarked ? `${name}, ${t("trace.marked")}` : name}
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
          {node.span !== null && (
            <span className="call-bar" style={position(axis.place(node.span))} />
          )}
        </span>
        <span className="call-outcome">
          <Outcome node={node} />
        </span>
      </TreeItemContent>
      {node.children.map((child) => (
        <CallRow key={child.id} node={child} axis={axis} marked={marked} />
      ))}
    </TreeItem>
  );
}

/** How long it took if it went well, and otherwise how it stands. */
function Outcome({ node }: { node: CallNode }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { span } = node;
  if (node.kind === "task" && taskOutcome(node.task) !== "COMPLETED") {
    return <TaskState task={node.task} />;
  }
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
