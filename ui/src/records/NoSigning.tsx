import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";

/**
 * Why signing is off while the server is unreachable. A dialog hides the banner, so there it is an
 * alert.
 */
export function NoSigning({ role }: { role?: "alert" }): ReactElement {
  const { t } = useTranslation();
  return (
    <Notice tone="UNKNOWN" role={role}>
      {t("link.noSigning")}
    </Notice>
  );
}
