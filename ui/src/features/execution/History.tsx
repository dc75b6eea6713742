import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { Paged } from "@/components/Paged";
import { Empty } from "@/components/States";
import { useFormat } from "@/time/useFormat";

import { BudgetFacts, hasSpent, RequestFacts } from "./RequestFacts";

const LINES_PER_PAGE = 100;

export function History({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  if (view.history.length === 0) return <Empty>{t("execution.history.empty")}</Empty>;

  return (
    <div className="sections">
      <RequestFacts view={view} />
      <Paged items={view.history} size={LINES_PER_PAGE}>
        {(page, from) => (
          <ol className="history">
            {/* The journal only grows, so a line keeps its index. */}
            {page.map(({ at, message }, index) => (
              <li key={from + index}>
                <time className="soft small" dateTime={at}>
                  {format.exact(at)}
                </time>
                <span>{message}</span>
              </li>
            ))}
          </ol>
        )}
      </Paged>
      <Details>
        <Facts>
          <Fact label={t("execution.history.execution")}>
            <code>{view.executionId}</code>
          </Fact>
          <Fact label={t("execution.history.state")}>
            <code>{[view.state, view.reason].filter(Boolean).join(" ")}</code>
          </Fact>
          <Fact label={t("execution.history.startedBy")}>
            <code>{view.startedBy.user}</code>
          </Fact>
          <Fact label={t("execution.history.bundle")}>
            <code>{view.bundle}</code>
          </Fact>
          <Fact label={t("execution.tabs.plan")}>
            <code>{view.request.plan}</code>
          </Fact>
          {!hasSpent(view.budget) && <BudgetFacts budget={view.budget} />}
          {view.binding !== null && (
            <Fact label={t("execution.history.binding")}>
              <code>{view.binding}</code>
            </Fact>
          )}
          <Fact label={t("execution.history.events")}>
            <Paged items={view.history} size={LINES_PER_PAGE}>
              {(page) => <code>{page.map(({ event }) => event).join("\n")}</code>}
            </Paged>
          </Fact>
        </Facts>
      </Details>
    </div>
  );
}
