import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { Notice } from "@/components/Notice";
import { CheckButton, Recheck } from "@/records/executions/CheckButton";
import { useDecision } from "@/records/executions/queries";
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
      {asking === "recheck" && (
        <Recheck permit={permit} consequence={t("execution.recheck.consequence")} onClose={close} />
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

/** The next action on a check that has ended, or that can no longer be signed. */
export function CheckAgain({ view, fixed }: CheckAgainProps): ReactElement | null {
  const { t } = useTranslation();
  const lapsed = hasLapsed(view);
  if (!view.actions.checkAgain || (view.endedAt === null && !lapsed)) return null;
  return (
    <>
      <CheckButton permit={view.permitId} primary={fixed || lapsed}>
        {t(lapsed && view.votes.length > 0 ? "execution.recheck.offer" : "execution.checkAgain")}
      </CheckButton>
      {fixed && (
        <Notice tone="NORMAL" role="status">
          {t("fix.saved")}
        </Notice>
      )}
    </>
  );
}
