import { useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { usePages } from "@/components/usePages";
import { ExportButton } from "@/features/export/ExportButton";
import { Back } from "@/features/history/Back";
import { TimelineRows } from "@/features/history/TimelineRows";
import { useSession } from "@/session/SessionProvider";

export function TimelineScreen(): ReactElement {
  const { t } = useTranslation();
  const { ask, mayAudit } = useSession();
  const { permitId: permit } = useParams({ from: "/executions/timeline/$permitId" });
  const pages = usePages(["timeline", permit], async () => {
    const { lines } = await ask({ type: "timeline", permit });
    return { items: lines, next: null };
  });
  const title = t("history.timeline.title", { permit });

  return (
    <>
      <div className="back-bar">
        <Back />
      </div>
      <div className="pane">
        <header className="timeline-header">
          <div>
            <h1>{title}</h1>
            <p className="soft">{t("history.timeline.about")}</p>
          </div>
          <ExportButton
            isDisabled={pages.items.length === 0}
            offer={{
              scope: t(mayAudit ? "exports.scope.permit" : "exports.scope.timeline", { permit }),
              pack: { permit },
              table: (format) => ({ type: "timeline", permit, format }),
            }}
          />
        </header>
        <div className="results card">
          <TimelineRows label={title} empty={t("history.timeline.empty")} pages={pages} />
        </div>
      </div>
    </>
  );
}
