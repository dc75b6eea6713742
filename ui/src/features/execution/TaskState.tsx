import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { TaskStatus, TaskView, Tone } from "@/backend";
import { Status } from "@/components/Status";

type TaskOutcome = TaskStatus | "PARTIAL" | "UNCERTAIN";

const TONES: Partial<Record<TaskOutcome, Tone>> = {
  FAILED: "FAILED",
  PARTIAL: "UNKNOWN",
  UNCERTAIN: "UNKNOWN",
};

/** A task that completed without succeeding must not read as done. */
export function taskOutcome({ status, result }: TaskView): TaskOutcome {
  return status === "COMPLETED" && result !== null && result !== "SUCCESS" ? result : status;
}

export function TaskState({ task }: { task: TaskView }): ReactElement {
  const { t } = useTranslation();
  const outcome = taskOutcome(task);
  return <Status tone={TONES[outcome] ?? "NORMAL"}>{t(`trace.status.${outcome}`)}</Status>;
}
