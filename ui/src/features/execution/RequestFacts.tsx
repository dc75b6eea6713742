import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { BudgetView, ExecutionView } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { useFormat } from "@/time/useFormat";

/** What was asked, how it was understood, and what it cost if it cost anything. */
export function RequestFacts({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const { text, understood, foundBy, startedFrom } = view.request;
  const spent = hasSpent(view.budget);
  if (text === null && startedFrom === null && !spent) return null;
  return (
    <Facts>
      {text !== null && (
        <Fact label={t("execution.request.text")}>{t("common.quoted", { text })}</Fact>
      )}
      <Fact label={t("execution.request.understood")}>{understood}</Fact>
      {foundBy !== null && (
        <Fact label={t("trace.foundBy.label")}>{t(`trace.foundBy.${foundBy}`)}</Fact>
      )}
      {startedFrom !== null && (
        <Fact label={t("execution.history.startedBy")}>
          <Link to="/inbox/executions/$executionId" params={{ executionId: startedFrom }}>
            {t("execution.request.startedFrom")}
          </Link>
        </Fact>
      )}
      {spent && <BudgetFacts budget={view.budget} />}
    </Facts>
  );
}

export function hasSpent({ costMicros, llmCalls }: BudgetView): boolean {
  return costMicros > 0 || llmCalls > 0;
}

export function BudgetFacts({ budget }: { budget: BudgetView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <>
      <Fact label={t("execution.budget.cost")}>
        {t("common.outOf", {
          part: format.money(budget.costMicros),
          whole: format.money(budget.maxCostMicros),
        })}
      </Fact>
      <Fact label={t("execution.budget.llmCalls")}>
        {t("common.outOf", { part: budget.llmCalls, whole: budget.maxLlmCalls })}
      </Fact>
    </>
  );
}
