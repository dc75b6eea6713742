import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { AgentView } from "@/backend";
import { useFormat } from "@/time/useFormat";

const COUNTS = ["llmCalls", "inputTokens", "outputTokens"] as const;

/** A model with no price still uses up its budget of tokens. */
export function TokenTable({ agents }: { agents: AgentView[] }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <section>
      <h3 className="eyebrow">{t("agents.costs.tokens")}</h3>
      <table className="table" aria-label={t("agents.costs.tokens")}>
        <thead>
          <tr>
            <th scope="col">{t("agents.costs.agent")}</th>
            {COUNTS.map((count) => (
              <th key={count} scope="col" className="figure">
                {t(`agents.measures.${count}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {agents.map(({ agentId, name, measures }) => (
            <tr key={agentId}>
              <th scope="row">{name}</th>
              {COUNTS.map((count) => (
                <td key={count} className="figure">
                  {format.number(measures[count])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
