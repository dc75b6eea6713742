import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { TaskView, Tone } from "@/backend";
import { Status } from "@/components/Status";

/** Those that most need looking at come first. */
const OUTCOMES = [
  "AWAITS_PERSON",
  "FAILED",
  "REVOKED",
  "UNCERTAIN",
  "PARTIAL",
  "CANCELLED",
  "RUNNING",
  "WAITING",
  "CREATED",
  "COMPLETED",
] as const;

type TaskOutcome = (typeof OUTCOMES)[number];

const TONES: Partial<Record<TaskOutcome, Tone>> = {
  AWAITS_PERSON: "CONFLICT",
  FAILED: "FAILED",
  REVOKED: "FAILED",
  PARTIAL: "UNKNOWN",
  UNCERTAIN: "UNKNOWN",
};

export function hasEnded({ status }: TaskView): boolean {
  return status === "COMPLETED" || status === "FAILED" || status === "CANCELLED";
}

/** A task that completed without succeeding must not read as done. */
export function taskOutcome(task: TaskView): TaskOutcome {
  const { status, result } = task;
  if (task.awaitsPerson && !hasEnded(task)) return "AWAITS_PERSON";
  if (status !== "COMPLETED") return task.revoked ? "REVOKED" : status;
  return result === null || result === "SUCCESS" ? status : result;
}

export function worstFirst(tasks: TaskView[]): TaskView[] {
  const rank = (task: TaskView): number => OUTCOMES.indexOf(taskOutcome(task));
  return [...tasks].sort((a, b) => rank(a) - rank(b));
}

export function TaskState({ task }: { task: TaskView }): ReactElement {
  const { t } = useTranslation();
  const outcome = taskOutcome(task);
  return <Status tone={TONES[outcome] ?? "NORMAL"}>{t(`trace.status.${outcome}`)}</Status>;
}

/** How many of the tasks stand each way, the worst first, up to `most` ways. */
export function TaskTally({ tasks, most }: { tasks: TaskView[]; most?: number }): ReactElement {
  const { t } = useTranslation();
  const outcomes = tasks.map(taskOutcome);
  const present = OUTCOMES.filter((outcome) => outcomes.includes(outcome));
  return (
    <>
      {present.slice(0, most).map((outcome) => (
        <Status key={outcome} tone={TONES[outcome] ?? "NORMAL"}>
          {t(`trace.status.${outcome}`)}: {outcomes.filter((each) => each === outcome).length}
        </Status>
      ))}
    </>
  );
}
