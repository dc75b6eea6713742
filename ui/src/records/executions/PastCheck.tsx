import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Notice } from "@/components/Notice";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { isOvertaken, pastCheckAt } from "./state";

/** Above findings and readings that must not be taken for the present. */
export function PastCheck({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const at = pastCheckAt(view);
  if (at === null || !isOvertaken(view)) return null;
  return (
    <div className="past-check">
      <Notice tone={view.now?.tone === "NORMAL" ? "NORMAL" : "UNKNOWN"} icon="clock">
        <strong>{t("checks.past.title", { when: format.moment(at, now) })}</strong>{" "}
        {t("checks.past.advice")}
      </Notice>
    </div>
  );
}
