import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { TaskView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { Json } from "@/components/Json";
import { Status } from "@/components/Status";
import { inputFields } from "@/records/executions/fanOut";
import { TaskState } from "@/records/executions/TaskState";
import { useFormat } from "@/time/useFormat";

const MOST_LISTED = 8;

/** One agent's task, and how far its delegation reached. */
export function TaskDetail({
  task,
  actions,
}: {
  task: TaskView;
  actions: ReactNode;
}): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { startedAt, endedAt, foundBy, handoffs, resources } = task;
  const input = inputFields(task.input).map(([, value]) => value);
  return (
    <div className="evidence">
      <div className="row">
        <h3>{task.agentName}</h3>
        <TaskState task={task} />
        {actions}
      </div>
      <Facts>
        {input.length > 0 && <Fact label={t("trace.task.input")}>{input.join(" · ")}</Fact>}
        {handoffs.length > 0 && (
          <Fact label={t("trace.task.handoffs")}>
            {handoffs.map((handoff, index) => (
              <p key={index}>{handoff}</p>
            ))}
          </Fact>
        )}
        {startedAt !== null && (
          <Fact label={t("trace.task.started")}>{format.exact(startedAt)}</Fact>
        )}
        {endedAt !== null && <Fact label={t("trace.task.ended")}>{format.exact(endedAt)}</Fact>}
        <Fact label={t("trace.task.capabilities")}>{task.capabilities.join(", ") || "–"}</Fact>
        <Fact label={t("trace.task.resources")}>
          {resources.length > MOST_LISTED ? (
            <Details label={t("trace.task.resourceCount", { total: resources.length })}>
              {resources.join(", ")}
            </Details>
          ) : (
            resources.join(", ") || "–"
          )}
        </Fact>
        <Fact label={t("trace.task.delegation")}>
          {task.revoked ? (
            <Status tone="FAILED">{t("trace.task.revoked")}</Status>
          ) : (
            t("trace.task.expires", { when: format.exact(task.delegationExpiresAt) })
          )}
        </Fact>
        {foundBy !== null && (
          <Fact label={t("trace.foundBy.label")}>{t(`trace.foundBy.${foundBy}`)}</Fact>
        )}
        {task.costMicros > 0 && (
          <Fact label={t("trace.task.cost")}>{format.money(task.costMicros)}</Fact>
        )}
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
        <Json value={{ input: task.input, costMicros: task.costMicros }} />
      </Details>
    </div>
  );
}
