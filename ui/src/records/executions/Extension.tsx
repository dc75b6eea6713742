import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Notice } from "@/components/Notice";
import { useFormat } from "@/time/useFormat";

/** Says that an execution is for extending a permit, and until when. */
export function Extension({ view: { permit } }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  if (permit === null || permit.extendTo === null) return null;
  return (
    <Notice tone="CONFLICT" icon="clock">
      <strong>{t("permit.extend.banner", { end: format.dateTime(permit.extendTo) })}</strong>{" "}
      {t("permit.extend.bannerAdvice")}
    </Notice>
  );
}
