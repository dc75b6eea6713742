import { type CSSProperties, memo, type ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { TaskView } from "@/backend";
import { Icon } from "@/components/Icon";
import { Status } from "@/components/Status";
import { TaskState, taskOutcome, worstFirst } from "@/records/executions/TaskState";
import { useFormat } from "@/time/useFormat";

import type { Row } from "./rows";
import type { Stretch, Timeline } from "./timeline";
import type { CallNode } from "./tree";

const INDENT_PX = 10;

interface Props {
  row: Row;
  name: string;
  axis: Timeline;
  onToggle: (row: Row) => void;
}

/** Memoised, so that scrolling renders only the rows that come into view. */
export const CallCells = memo(function CallCells(props: Props): ReactElement {
  const { row, name, axis, onToggle } = props;
  const { t } = useTranslation();
  const { node, level, open } = row;
  // The label for a task that awaits a person is long, and takes the room of the time bar.
  const worst = worstTask(node);
  const awaitsPerson = worst !== undefined && taskOutcome(worst) === "AWAITS_PERSON";

  return (
    <div className="call-cells" role="gridcell">
      <span
        className="call-name"
        style={{ marginLeft: (level - 1) * INDENT_PX }}
        title={node.kind === "call" ? node.call.title : undefined}
      >
        {open !== null && (
          <button
            type="button"
            tabIndex={-1}
            aria-label={t(open ? "trace.collapse" : "trace.expand", { name })}
            onClick={(event) => {
              event.stopPropagation();
              // Focus the row, so that the arrow keys carry on from it.
              event.currentTarget.closest<HTMLElement>("[role=row]")?.focus();
              onToggle(row);
            }}
          >
            <Icon name="chevron" />
          </button>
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
    </div>
  );
});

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
