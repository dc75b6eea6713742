import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { ErrorCode, StepReport } from "@/backend";
import { Notice } from "@/components/Notice";
import { Empty } from "@/components/States";
import { Status } from "@/components/Status";
import { LookedUpAnswer } from "@/records/answers/LookedUpAnswer";

import type { ExecutionSlot } from "./executionSlot";

const EXPLAINED = [
  "AUTHENTICATION_FAILED",
  "NOT_FOUND",
  "NOT_PERMITTED",
  "NOT_WAITING",
  "SEGREGATION_OF_DUTIES",
  "ALREADY_VOTED",
  "BINDING_CHANGED",
  "INVALID_INPUT",
  "AMBIGUOUS",
] as const satisfies ErrorCode[];

interface Props extends ExecutionSlot {
  report: StepReport;
  clock?: number;
  /** Notices, above the execution. */
  children?: ReactNode;
}

/** How things stood after a step. */
export function StepOutcome({ report, clock, drawExecution, children }: Props): ReactElement {
  const { t } = useTranslation();
  const { refused, execution, lookedUp } = report;
  const explained = EXPLAINED.find((code) => code === refused);
  return (
    <>
      <div className="outcome-notices stack tight">
        {refused !== null && (
          <Notice tone="UNKNOWN" role="status">
            <strong>{t("simulator.step.wasRefused")}</strong>{" "}
            {explained !== undefined && t(`simulator.refusal.${explained}`)} <code>{refused}</code>
          </Notice>
        )}
        {children}
      </div>
      {lookedUp !== null && <LookedUpAnswer found={lookedUp} />}
      {execution !== null && drawExecution(execution, clock)}
      {(execution ?? lookedUp) === null && <Empty>{t("simulator.step.noExecution")}</Empty>}
    </>
  );
}

/** `quiet` is for an outcome that was expected, where a block is no cause for alarm. */
export function StepResult({
  report,
  quiet,
}: {
  report: StepReport;
  quiet?: boolean;
}): ReactElement | null {
  const { t } = useTranslation();
  const { refused, execution } = report;
  const shown =
    refused === null
      ? (execution ?? report.lookedUp)
      : ({ tone: "UNKNOWN", headline: t("simulator.step.refused") } as const);
  if (shown === null) return null;
  return (
    <Status
      tone={quiet === true ? "NORMAL" : shown.tone}
      icon={refused === null ? undefined : "warning"}
    >
      {shown.headline}
    </Status>
  );
}
