import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { Empty } from "@/components/States";
import { useFormat } from "@/time/useFormat";

export function History({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  if (view.history.length === 0) return <Empty>{t("execution.history.empty")}</Empty>;

  return (
    <div className="sections">
      <ol className="history">
        {/* The journal only grows, so a line keeps its index. */}
        {view.history.map(({ at, message }, index) => (
          <li key={index}>
            <time className="soft small" dateTime={at}>
              {format.exact(at)}
            </time>
            <span>{message}</span>
          </li>
        ))}
      </ol>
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
          {view.binding !== null && (
            <Fact label={t("execution.history.binding")}>
              <code>{view.binding}</code>
            </Fact>
          )}
          <Fact label={t("execution.history.events")}>
            <code>{view.history.map(({ event }) => event).join("\n")}</code>
          </Fact>
        </Facts>
      </Details>
    </div>
  );
}
