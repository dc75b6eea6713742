import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";

/** A change to these rules was not tried, so "no change" says nothing of them. */
export function KeptRules({ rules }: { rules: string[] }): ReactElement | null {
  const { t } = useTranslation();
  if (rules.length === 0) return null;
  return <Notice tone="UNKNOWN">{t("compare.keptRules", { rules: rules.join(", ") })}</Notice>;
}
