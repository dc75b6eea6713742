import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { AgentView, Costs } from "@/backend";
import { Paged } from "@/components/Paged";
import { Empty } from "@/components/States";
import { useFormat } from "@/time/useFormat";

import { TokenTable } from "./TokenTable";

const BREAKDOWNS = ["byAgent", "byTask", "byWorkflow", "byOperation"] as const;

export function CostTables({ costs, agents }: { costs: Costs; agents: AgentView[] }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const total = costs.tenantMicros;
  const modelled = agents.filter(({ measures }) => measures.llmCalls > 0);
  if (total === 0 && modelled.length === 0) {
    return (
      <Empty>
        <h2>{t("agents.costs.none")}</h2>
        <p>{t("agents.costs.noneHint")}</p>
      </Empty>
    );
  }

  return (
    <div className="sections costs">
      <div>
        <h2>{t("agents.costs.site", { amount: format.money(total) })}</h2>
        <p className="soft">{t("agents.costs.currency")}</p>
      </div>
      {modelled.length > 0 && <TokenTable agents={modelled} />}
      <div className="columns">
        {(total === 0 ? [] : BREAKDOWNS).map((breakdown) => (
          <section key={breakdown}>
            <h3 className="eyebrow">{t(`agents.costs.${breakdown}`)}</h3>
            <Paged items={costs[breakdown]} size={10}>
              {(page) => (
                <table className="table measures" aria-label={t(`agents.costs.${breakdown}`)}>
                  <tbody>
                    {page.map(({ name, micros }) => (
                      <tr key={name}>
                        <th scope="row">{name}</th>
                        <td className="figure soft small">{format.percent(micros / total)}</td>
                        <td className="figure">{format.money(micros)}</td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              )}
            </Paged>
          </section>
        ))}
      </div>
    </div>
  );
}
