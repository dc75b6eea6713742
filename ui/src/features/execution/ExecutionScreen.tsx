import { Link, useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Notice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { FixProvider } from "@/features/fix/FixProvider";
import { HistoryLinks } from "@/features/history/HistoryLinks";
import { useInbox } from "@/features/inbox/InboxProvider";
import { standingExecution } from "@/features/inbox/rows";
import { AfterRelease } from "@/features/permit/AfterRelease";
import { SigningActions } from "@/features/signing/SigningActions";
import { SandboxLink } from "@/features/simulator/SandboxLink";

import { CheckActions, CheckAgain } from "./CheckActions";
import { Execution } from "./Execution";
import { TakeOverAwaited, TaskActions } from "./intervention/TaskActions";
import { useExecution } from "./queries";
import { ReadBack } from "./ReadBack";

export function ExecutionScreen(): ReactElement {
  const { executionId } = useParams({ from: "/inbox/executions/$executionId" });
  return <LiveExecution executionId={executionId} />;
}

/** A live execution, with what the person may do about it. */
export function LiveExecution({ executionId }: { executionId: string }): ReactElement {
  const query = useExecution(executionId);

  // A verdict that Aval refuses to read again is taken down rather than left looking current.
  const failure = query.isError ? <Failure error={query.error} onRetry={query.refetch} /> : null;
  if (query.data === undefined) return failure ?? <Loading />;
  return (
    <FixProvider permitId={query.data.permitId}>
      {failure ?? <WithActions view={query.data} />}
    </FixProvider>
  );
}

function WithActions({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const {
    permitId,
    request: { question },
  } = view;
  return (
    <Execution
      view={view}
      tools={
        <>
          <CheckActions view={view} />
          <HistoryLinks of={{ ...view, question }} />
          <div className="execution-links">
            {!question && (
              <Link className="link" to="/permits/$permitId" params={{ permitId }}>
                {t("permit.open")}
              </Link>
            )}
            <SandboxLink execution={view.executionId} />
          </div>
        </>
      }
      actions={
        <>
          <ReadBack view={view} />
          <TakeOverAwaited view={view} />
          {!question && <SigningActions view={view} />}
          {!question && view.state === "COMPLETED" && <AfterRelease id={permitId} />}
          <CheckAgain view={view} />
        </>
      }
      notices={<Superseded view={view} />}
      taskActions={(task) => <TaskActions view={view} task={task} />}
    />
  );
}

function Superseded({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const { items } = useInbox();
  const { endedAt } = view;
  if (endedAt === null || view.request.question) return null;

  const later = items.find(
    ({ permitId, executionId, at }) =>
      permitId === view.permitId &&
      executionId !== view.executionId &&
      at !== null &&
      Date.parse(at) >= Date.parse(endedAt),
  );
  const executionId = later === undefined ? null : standingExecution(later);
  if (executionId === null) return null;
  return (
    <Notice tone="UNKNOWN">
      {t("execution.superseded")}{" "}
      <Link to="/inbox/executions/$executionId" params={{ executionId }}>
        {t("execution.openLatest")}
      </Link>
    </Notice>
  );
}
