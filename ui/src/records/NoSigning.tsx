import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";

/** Why a way to sign is switched off. In a dialog it is an alert, since that hides the banner. */
export function NoSigning({ role }: { role?: "alert" }): ReactElement {
  const { t } = useTranslation();
  return (
    <Notice tone="UNKNOWN" role={role}>
      {t("link.noSigning")}
    </Notice>
  );
}
