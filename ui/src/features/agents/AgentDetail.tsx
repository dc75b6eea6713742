import type { ReactElement } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { AgentView, Registry } from "@/backend";
import { Notice } from "@/components/Notice";

import { AgentSwitch } from "./AgentSwitch";
import { ContractFacts } from "./ContractFacts";
import { MeasureTables } from "./MeasureTables";

interface Props {
  agent: AgentView;
  registry: Registry;
}

export function AgentDetail({ agent, registry }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <section className="agent" aria-label={agent.name}>
      <header className="stack tight">
        <div className="agent-title">
          <h2>{agent.name}</h2>
          {registry.mayDisable && <AgentSwitch key={agent.agentId} agent={agent} />}
        </div>
        <p className="soft">{agent.description}</p>
        {agent.disabledBecause !== null && (
          <Notice tone="UNKNOWN" role="status">
            <strong>{t("agents.disabledBecause")}</strong> {agent.disabledBecause}
          </Notice>
        )}
      </header>
      <Tabs className="tabs">
        <TabList aria-label={agent.name}>
          <Tab id="contract">{t("agents.contract.title")}</Tab>
          <Tab id="measures">{t("agents.measures.title")}</Tab>
        </TabList>
        <TabPanel key={`contract/${agent.agentId}`} id="contract">
          <ContractFacts agent={agent} agents={registry.agents} />
        </TabPanel>
        <TabPanel id="measures">
          <MeasureTables measures={agent.measures} />
        </TabPanel>
      </Tabs>
    </section>
  );
}
