import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { hasCode, isPassing } from "@/backend";
import { Notice } from "@/components/Notice";

/** Shown while the sign-in screen cannot reach the backend and keeps trying. */
export function Unreachable({ failure }: { failure: Error | null }): ReactElement | null {
  const { t } = useTranslation();
  if (failure === null || !isPassing(failure)) return null;
  const busy = hasCode(failure, "TOO_MANY_REQUESTS");
  return (
    <Notice tone="FAILED" role="alert">
      <p>
        <strong>{t(busy ? "link.cutOff.busy" : "link.cutOff.silent")}</strong> {t("link.retrying")}
      </p>
      {/* A joined console knows the cause. Retrying will not fix some, such as a changed
          certificate. */}
      {hasCode(failure, "UNREACHABLE") && <p>{failure.message}</p>}
    </Notice>
  );
}
