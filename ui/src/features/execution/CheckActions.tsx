import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { ErrorNotice, Notice } from "@/components/Notice";
import { useCheck, useDecision } from "@/records/executions/queries";

/** The ways to drop a check that has not ended. Both lose its signatures, so both ask first. */
export function CheckActions({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { permitId: permit, executionId, actions } = view;
  const [asking, setAsking] = useState<"recheck" | "cancel" | null>(null);
  const check = useCheck(permit);
  const cancel = useDecision();
  const words = view.request.question ? "answer" : "execution";

  function close(): void {
    setAsking(null);
    check.reset();
    cancel.reset();
  }

  return (
    <>
      {actions.checkAgain && view.endedAt === null && (
        <Button variant="link" onPress={() => setAsking("recheck")}>
          {t("execution.recheck.offer")}
        </Button>
      )}
      {actions.cancel && (
        <Button variant="link" onPress={() => setAsking("cancel")}>
          {t(`${words}.cancel.offer`)}
        </Button>
      )}
      {asking === "recheck" && (
        <Confirm
          title={t("execution.recheck.title", { permit })}
          consequence={t("execution.recheck.consequence")}
          action={t("execution.checkAgain")}
          progress={check}
          onConfirm={() => check.mutate()}
          onClose={close}
        />
      )}
      {asking === "cancel" && (
        <Confirm
          title={t(`${words}.cancel.title`, { permit })}
          consequence={t(`${words}.cancel.consequence`)}
          action={t(`${words}.cancel.action`)}
          progress={cancel}
          onConfirm={() =>
            cancel.mutate({ type: "cancel", execution: executionId }, { onSuccess: close })
          }
          onClose={close}
        />
      )}
    </>
  );
}

interface CheckAgainProps {
  view: ExecutionView;
  /** A record has been saved since the check was made. */
  fixed: boolean;
}

/** The next action on a check that has ended. */
export function CheckAgain({ view, fixed }: CheckAgainProps): ReactElement | null {
  const { t } = useTranslation();
  const check = useCheck(view.permitId);
  if (!view.actions.checkAgain || view.endedAt === null) return null;
  return (
    <>
      <Button
        variant={fixed ? "primary" : "plain"}
        isPending={check.isPending}
        onPress={() => check.mutate()}
      >
        {t("execution.checkAgain")}
      </Button>
      {fixed && (
        <Notice tone="NORMAL" role="status">
          {t("fix.saved")}
        </Notice>
      )}
      <ErrorNotice error={check.error} />
    </>
  );
}
