import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { AgentView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { Json } from "@/components/Json";
import { useFormat } from "@/time/useFormat";

import { VisibleFields } from "./VisibleFields";

interface Props {
  agent: AgentView;
  agents: AgentView[];
}

/** What an agent does and what it may access. Empty lists are left out. */
export function ContractFacts({ agent, agents }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { contract } = agent;
  const named = (id: string): string => agents.find(({ agentId }) => agentId === id)?.name ?? id;
  const lists = [
    ["tasks", contract.tasks],
    ["domains", contract.domains],
    ["capabilities", contract.capabilities],
    ["knowledgeScopes", contract.knowledgeScopes],
    ["delegatesTo", contract.delegatesTo.map(named)],
    ["handsOffTo", contract.handsOffTo.map(named)],
    ["fallback", contract.fallback === null ? [] : [named(contract.fallback)]],
    ["asks", contract.asks],
    ["answers", contract.answers],
  ] as const;

  return (
    <div className="sections">
      <Facts>
        {lists
          .filter(([, values]) => values.length > 0)
          .map(([list, values]) => (
            <Fact key={list} label={t(`agents.contract.${list}`)}>
              {values.join(", ")}
            </Fact>
          ))}
        <Fact label={t("agents.contract.timeout")}>{format.number(contract.timeoutSeconds)} s</Fact>
        <Fact label={t("agents.contract.risk")}>{t(`common.risk.${agent.riskLevel}`)}</Fact>
      </Facts>
      <VisibleFields context={contract.context} />
      <div>
        <Details label={t("agents.contract.inputSchema")}>
          <Json value={contract.inputSchema} />
        </Details>
        <Details label={t("agents.contract.outputSchema")}>
          <Json value={contract.outputSchema} />
        </Details>
        <Details>
          <code>{`${agent.agentId}@${agent.version}`}</code>
        </Details>
      </div>
    </div>
  );
}
