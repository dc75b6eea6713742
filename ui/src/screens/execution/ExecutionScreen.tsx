import { Link, useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Notice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { CheckActions, CheckAgain } from "@/features/execution/CheckActions";
import { Execution } from "@/features/execution/Execution";
import { TakeOverAwaited, TaskActions } from "@/features/execution/intervention/TaskActions";
import { ReadBack } from "@/features/execution/ReadBack";
import { FixButton, FixProvider, useFixed } from "@/features/fix/FixProvider";
import { HistoryLinks } from "@/features/history/HistoryLinks";
import { AfterRelease } from "@/features/permit/AfterRelease";
import { SigningActions } from "@/features/signing/SigningActions";
import { SandboxLink } from "@/features/simulator/SandboxLink";
import { useExecution } from "@/records/executions/queries";
import { useInbox } from "@/records/inbox/InboxProvider";
import { standingExecution } from "@/records/inbox/items";

import { FixDialog } from "./FixDialog";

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
    <FixProvider permitId={query.data.permitId} dialog={(props) => <FixDialog {...props} />}>
      {failure ?? <WithActions view={query.data} />}
    </FixProvider>
  );
}

function WithActions({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const fixed = useFixed();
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
          <CheckAgain view={view} fixed={fixed} />
        </>
      }
      notices={<Superseded view={view} />}
      problemAction={(finding) => <FixButton finding={finding} />}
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
