import "@/features/agents/agents.css";

import { Navigate } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { CostTables } from "@/features/agents/CostTables";
import { DeadLetters } from "@/features/agents/DeadLetters";
import { useRegistry } from "@/features/agents/queries";
import { RegistryTab } from "@/features/agents/RegistryTab";
import { useSession } from "@/session/SessionProvider";

export function AgentsScreen(): ReactElement {
  const { maySeeAgents } = useSession();
  return maySeeAgents ? <Agents /> : <Navigate to="/" replace />;
}

function Agents(): ReactElement {
  const { t } = useTranslation();
  const query = useRegistry();
  if (query.isError) return <Failure error={query.error} onRetry={query.refetch} />;
  if (query.isPending) return <Loading />;

  const registry = query.data;
  const dead = registry.deadLetters.length;
  return (
    <div className="pane agents">
      <header>
        <h1>{t("agents.title")}</h1>
        <p className="soft">
          {t("agents.bundle", { name: registry.bundle, version: registry.bundleVersion })}
        </p>
      </header>
      <Tabs className="tabs card">
        <TabList aria-label={t("agents.title")}>
          <Tab id="registry">{t("agents.registry")}</Tab>
          <Tab id="costs">{t("agents.costs.title")}</Tab>
          <Tab id="dead">
            {t("mail.deadLetters")}
            {dead > 0 && <Status tone="FAILED">{dead}</Status>}
          </Tab>
        </TabList>
        <TabPanel id="registry">
          <RegistryTab registry={registry} />
        </TabPanel>
        <TabPanel id="costs">
          <CostTables costs={registry.costs} agents={registry.agents} />
        </TabPanel>
        <TabPanel id="dead">
          <DeadLetters letters={registry.deadLetters} />
        </TabPanel>
      </Tabs>
    </div>
  );
}
