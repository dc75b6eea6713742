import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { TaskView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { useFormat } from "@/time/useFormat";

import { TaskState } from "../TaskState";

/** One agent's task, and how far its delegation reached. */
export function TaskDetail({ task }: { task: TaskView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { startedAt, endedAt } = task;
  return (
    <div className="evidence">
      <div className="row">
        <h3>{task.agentName}</h3>
        <TaskState task={task} />
      </div>
      <Facts>
        {startedAt !== null && (
          <Fact label={t("trace.task.started")}>{format.exact(startedAt)}</Fact>
        )}
        {endedAt !== null && <Fact label={t("trace.task.ended")}>{format.exact(endedAt)}</Fact>}
        <Fact label={t("trace.task.capabilities")}>{task.capabilities.join(", ") || "–"}</Fact>
        <Fact label={t("trace.task.resources")}>{task.resources.join(", ") || "–"}</Fact>
      </Facts>
      <Details>
        <Facts>
          <Fact label={t("trace.task.agent")}>
            <code>{`${task.agentId}@${task.agentVersion}`}</code>
          </Fact>
          <Fact label={t("trace.task.type")}>
            <code>{`${task.taskType}\n${task.taskId}`}</code>
          </Fact>
          <Fact label={t("trace.task.delegation")}>
            <code>{task.delegationId}</code>
          </Fact>
        </Facts>
      </Details>
    </div>
  );
}
