import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { ErrorNotice, Notice } from "@/components/Notice";
import { useCheck, useDecision } from "@/records/executions/queries";
import { hasLapsed } from "@/records/executions/state";

/** The ways to drop a check that has not ended. Both lose its signatures, so both ask first. */
export function CheckActions({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { permitId: permit, executionId, actions } = view;
  const [asking, setAsking] = useState<"recheck" | "cancel" | null>(null);
  const cancel = useDecision();
  const words = view.request.question ? "answer" : "execution";

  function close(): void {
    setAsking(null);
    cancel.reset();
  }

  return (
    <>
      {actions.checkAgain && view.endedAt === null && !hasLapsed(view) && (
        <Button variant="link" onPress={() => setAsking("recheck")}>
          {t("execution.recheck.offer")}
        </Button>
      )}
      {actions.cancel && (
        <Button variant="link" onPress={() => setAsking("cancel")}>
          {t(`${words}.cancel.offer`)}
        </Button>
      )}
      {asking === "recheck" && <Recheck permit={permit} onClose={close} />}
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

function Recheck({ permit, onClose }: { permit: string; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const check = useCheck(permit);
  return (
    <Confirm
      title={t("execution.recheck.title", { permit })}
      consequence={t("execution.recheck.consequence")}
      action={t("execution.checkAgain")}
      progress={check}
      onConfirm={() => check.mutate()}
      onClose={onClose}
    />
  );
}

interface CheckAgainProps {
  view: ExecutionView;
  /** A record has been saved since the check was made. */
  fixed: boolean;
}

/** The next action on a check that has ended, or that can no longer be signed. */
export function CheckAgain({ view, fixed }: CheckAgainProps): ReactElement | null {
  const { t } = useTranslation();
  const check = useCheck(view.permitId);
  const [asking, setAsking] = useState(false);
  const lapsed = hasLapsed(view);
  if (!view.actions.checkAgain || (view.endedAt === null && !lapsed)) return null;
  // A fresh test can mend it, and the signatures given would then still count.
  const asks = lapsed && view.votes.length > 0 && view.now?.tone !== "CONFLICT";
  return (
    <>
      <Button
        variant={fixed || lapsed ? "primary" : "plain"}
        isPending={check.isPending}
        onPress={() => (asks ? setAsking(true) : check.mutate())}
      >
        {t(asks ? "execution.recheck.offer" : "execution.checkAgain")}
      </Button>
      {asking && <Recheck permit={view.permitId} onClose={() => setAsking(false)} />}
      {fixed && (
        <Notice tone="NORMAL" role="status">
          {t("fix.saved")}
        </Notice>
      )}
      <ErrorNotice error={check.error} />
    </>
  );
}
