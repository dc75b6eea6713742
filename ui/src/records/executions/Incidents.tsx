import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { Paged } from "@/components/Paged";

export function Incidents({ incidents }: { incidents: string[] }): ReactElement | null {
  const { t } = useTranslation();
  if (incidents.length === 0) return null;
  return (
    <section aria-label={t("execution.incidents")}>
      <h3 className="eyebrow">{t("execution.incidents")}</h3>
      <Paged items={incidents} size={5}>
        {(page, from) => (
          <ul className="stack tight">
            {page.map((incident, index) => (
              <li key={from + index}>
                <Notice tone="UNKNOWN">{incident}</Notice>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}
