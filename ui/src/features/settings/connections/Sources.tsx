import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { CapabilityView } from "@/backend";
import { HealthStatus } from "@/components/HealthStatus";

export function Sources({ capabilities }: { capabilities: CapabilityView[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="card padded stack tight">
      <h3 className="eyebrow">{t("connections.sources")}</h3>
      <table className="table" aria-label={t("connections.sources")}>
        <thead>
          <tr>
            <th scope="col">{t("trace.evidence.capability")}</th>
            <th scope="col">{t("trace.evidence.source")}</th>
            <th scope="col">{t("common.health.label")}</th>
          </tr>
        </thead>
        <tbody>
          {capabilities.map(({ capability, title, source, health }) => (
            <tr key={capability}>
              <th scope="row" title={capability}>
                {title}
              </th>
              <td>{source ?? <span className="soft">{t("connections.register")}</span>}</td>
              <td>
                <HealthStatus health={health} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="soft small">{t("connections.healthSince")}</p>
    </div>
  );
}
