import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { AgentHealth, CapabilityView } from "@/backend";

import { HealthStatus } from "./HealthStatus";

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
            <th scope="col">{t("connections.health.label")}</th>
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
      <p className="soft small">{t("connections.health.since")}</p>
    </div>
  );
}

export function AgentsHealth({ agents }: { agents: AgentHealth[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="card padded stack tight">
      <h3 className="eyebrow">{t("connections.agents")}</h3>
      <ul className="agent-health" aria-label={t("connections.agents")}>
        {agents.map(({ agentId, name, health }) => (
          <li key={agentId}>
            {name}
            <HealthStatus health={health} />
          </li>
        ))}
      </ul>
    </div>
  );
}
