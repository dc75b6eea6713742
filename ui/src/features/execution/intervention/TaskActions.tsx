import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, TaskView } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { useDecision } from "@/records/executions/queries";
import { hasEnded } from "@/records/executions/TaskState";

import { TakeOverDialog } from "./TakeOverDialog";

/** A dialog stays open when its task ends, so that the person is told that they were too late. */
export function TaskActions({ view, task }: { view: ExecutionView; task: TaskView }): ReactElement {
  const { t } = useTranslation();
  const { executionId: execution, actions } = view;
  const [asking, setAsking] = useState<"takeOver" | "revoke" | null>(null);
  const revoke = useDecision();

  function close(): void {
    setAsking(null);
    revoke.reset();
  }

  return (
    <>
      {!hasEnded(task) && (actions.takeOver || actions.revoke) && (
        <div className="task-actions">
          {actions.takeOver && (
            <Button variant="link" onPress={() => setAsking("takeOver")}>
              {t("intervention.takeOver.offer")}
            </Button>
          )}
          {actions.revoke && (
            <Button variant="link" onPress={() => setAsking("revoke")}>
              {t("intervention.revoke.offer")}
            </Button>
          )}
        </div>
      )}
      {asking === "takeOver" && (
        <TakeOverDialog execution={execution} task={task} onClose={close} />
      )}
      {asking === "revoke" && (
        <Confirm
          title={t("intervention.revoke.title", { agent: task.agentName })}
          consequence={t("intervention.revoke.consequence")}
          action={t("intervention.revoke.action")}
          progress={revoke}
          onConfirm={() =>
            revoke.mutate({ type: "revoke", execution, task: task.taskId }, { onSuccess: close })
          }
          onClose={close}
        />
      )}
    </>
  );
}

/** The next action when an agent has handed its task to a person. */
export function TakeOverAwaited({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const [taking, setTaking] = useState<TaskView | null>(null);
  const awaited = view.tasks.find((task) => task.awaitsPerson && !hasEnded(task));
  return (
    <>
      {awaited !== undefined && view.actions.takeOver && (
        <Button variant="primary" onPress={() => setTaking(awaited)}>
          {t("intervention.takeOver.offer")}
        </Button>
      )}
      {taking !== null && (
        <TakeOverDialog
          execution={view.executionId}
          task={taking}
          onClose={() => setTaking(null)}
        />
      )}
    </>
  );
}
