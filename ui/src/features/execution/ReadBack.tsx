import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { useDecision } from "@/records/executions/queries";
import { useFormat } from "@/time/useFormat";

/** Asks the permit system again about an unverified release, and says so if nothing changed. */
export function ReadBack({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const read = useDecision();
  if (!view.actions.readBack && !read.isPending) return null;
  return (
    <>
      <Button
        variant="primary"
        isPending={read.isPending}
        onPress={() => read.mutate({ type: "readBack", execution: view.executionId })}
      >
        {t("execution.readBack")}
      </Button>
      <ErrorNotice error={read.error} />
      {read.data?.state === "UNVERIFIED" && (
        <Notice tone="NORMAL" role="status">
          {t("execution.stillUnverified", {
            time: format.time(new Date(read.submittedAt).toISOString()),
          })}
        </Notice>
      )}
    </>
  );
}
