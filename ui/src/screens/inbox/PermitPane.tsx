import { Link, Navigate, useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Failure, Loading } from "@/components/States";
import { CheckButton } from "@/records/executions/CheckButton";
import { useInbox } from "@/records/inbox/InboxProvider";
import { standingExecution } from "@/records/inbox/items";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

/** A permit with no check to show. It gives way to the execution as soon as there is one. */
export function PermitPane(): ReactElement {
  const { t } = useTranslation();
  const { permitId } = useParams({ from: "/inbox/permits/$permitId" });
  const { mayCheck } = useSession();
  const { query, items } = useInbox();
  const format = useFormat();

  if (query.isError) return <Failure error={query.error} onRetry={query.refetch} />;
  if (query.isPending) return <Loading />;

  const item = items.find((each) => each.permitId === permitId);
  const executionId = item === undefined ? null : standingExecution(item);
  if (executionId !== null) {
    return <Navigate to="/inbox/executions/$executionId" params={{ executionId }} replace />;
  }
  if (item?.section === "RECENT") {
    return <Navigate to="/permits/$permitId" params={{ permitId }} replace />;
  }

  return (
    <article className="pane">
      <header>
        <h1>{item?.title ? `${permitId} · ${item.title}` : permitId}</h1>
        {item?.at && (
          <p className="soft">{t("inbox.starts", { when: format.dateTime(item.at) })}</p>
        )}
      </header>
      <section
        className="verdict card"
        data-tone={item?.section === "NOT_CHECKED" ? item.tone : "NORMAL"}
      >
        <div className="verdict-text">
          <h2>{item === undefined ? t("inbox.notListed") : t("inbox.notChecked")}</h2>
          {item?.section === "NOT_CHECKED" && <p>{item.message}</p>}
          <p className="soft">{mayCheck ? t("inbox.checkHint") : t("inbox.mayNotCheck")}</p>
        </div>
        {mayCheck && (
          <CheckButton primary permit={permitId}>
            {t("inbox.checkNow")}
          </CheckButton>
        )}
      </section>
      <p>
        <Link className="link" to="/permits/$permitId" params={{ permitId }}>
          {t("permit.open")}
        </Link>
      </p>
      {item?.executionId && (
        <p>
          {item.message}{" "}
          <Link to="/inbox/executions/$executionId" params={{ executionId: item.executionId }}>
            {t("inbox.lastCheck")}
          </Link>
        </p>
      )}
    </article>
  );
}
