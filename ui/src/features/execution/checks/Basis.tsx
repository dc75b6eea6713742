import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { FindingView } from "@/backend";

/** What a rule rests on: a clause, the site's own choice, or both. */
export function Basis({ finding }: { finding: FindingView }): ReactElement {
  const { t } = useTranslation();
  const grounds = [finding.law, finding.siteRule && t("checks.siteRule")];
  return <span className="basis">{grounds.filter(Boolean).join(" · ")}</span>;
}
