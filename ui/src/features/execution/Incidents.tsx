import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";

export function Incidents({ incidents }: { incidents: string[] }): ReactElement | null {
  const { t } = useTranslation();
  if (incidents.length === 0) return null;
  return (
    <section aria-label={t("execution.incidents")}>
      <h3 className="eyebrow">{t("execution.incidents")}</h3>
      <ul className="stack tight">
        {incidents.map((incident, index) => (
          <li key={index}>
            <Notice tone="UNKNOWN">{incident}</Notice>
          </li>
        ))}
      </ul>
    </section>
  );
}
