import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Comparison, Side } from "@/backend";
import { Status, VerdictStatus } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

export function SideOutcome({ side }: { side: Side }): ReactElement {
  const { t } = useTranslation();
  const { decision, answer, reason } = side;
  if (decision === "BLOCKED") return <Status tone="FAILED">{t("compare.side.blocked")}</Status>;
  if (decision === "READY_FOR_RELEASE") {
    return side.conflict ? (
      <Status tone="CONFLICT">{t("compare.side.inConflict")}</Status>
    ) : (
      <Status tone="NORMAL" icon="check">
        {t("compare.side.ready")}
      </Status>
    );
  }
  if (answer !== null) return <VerdictStatus verdict={answer} />;
  return <Status tone="UNKNOWN">{reason ?? t("compare.side.undecided")}</Status>;
}

export interface Term {
  label: string;
  before: string;
  after: string;
}

/** Each side's risk, conflict, signatures, calls and cost, in words. */
export function useTerms({ before, after }: Comparison): Term[] {
  const { t } = useTranslation();
  const format = useFormat();
  const term = (label: string, of: (side: Side) => string): Term => ({
    label,
    before: of(before),
    after: of(after),
  });
  return [
    term(t("execution.permit.risk"), ({ risk }) =>
      risk === null ? "–" : t(`common.risk.${risk}`),
    ),
    term(t("compare.side.conflict"), ({ conflict }) =>
      t(conflict ? "compare.side.yes" : "compare.side.no"),
    ),
    term(t("compare.side.signatures"), (side) => format.number(side.approvalsRequired)),
    term(t("compare.side.calls"), ({ calls }) => format.number(calls)),
    term(t("trace.task.cost"), ({ costMicros }) => format.money(costMicros)),
  ];
}
