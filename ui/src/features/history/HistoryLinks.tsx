import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { FoundRow } from "@/backend";
import { useSession } from "@/session/SessionProvider";

/** From an execution to its replay, and to the whole story of its permit. */
export function HistoryLinks({
  of,
}: {
  of: Pick<FoundRow, "executionId" | "permitId" | "question">;
}): ReactElement {
  const { t } = useTranslation();
  const { mayAudit } = useSession();
  const { executionId, permitId, question } = of;
  return (
    <>
      {!question && (
        <Link className="link" to="/executions/timeline/$permitId" params={{ permitId }}>
          {t("history.timeline.link")}
        </Link>
      )}
      {mayAudit && (
        <Link className="link" to="/executions/replay/$executionId" params={{ executionId }}>
          {t("replay.link")}
        </Link>
      )}
    </>
  );
}
