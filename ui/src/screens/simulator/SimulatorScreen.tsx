import "@/features/simulator/simulator.css";

import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ModeLabel } from "@/components/ModeLabel";
import { BundleSelect } from "@/features/simulator/BundleSelect";
import { RehearsalTab } from "@/features/simulator/RehearsalTab";
import { SandboxTab } from "@/features/simulator/sandbox/SandboxTab";
import { readSimulatorSearch, TABS } from "@/features/simulator/search";
import { SuiteTab } from "@/features/simulator/suite/SuiteTab";
import { useSession } from "@/session/SessionProvider";

import { SimulatedExecution } from "./SimulatedExecution";

const PANELS = { suite: SuiteTab, sandbox: SandboxTab, rehearsal: RehearsalTab };

export function SimulatorScreen(): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const navigate = useNavigate();
  const search = useSearch({ from: "/simulator" });
  const tabs = TABS.filter((tab) => mayRead || tab !== "rehearsal");
  return (
    <Tabs
      className="simulator framed"
      data-mode="simulation"
      selectedKey={tabs.find((tab) => tab === search.tab) ?? "suite"}
      onSelectionChange={(tab) =>
        void navigate({ to: "/simulator", search: readSimulatorSearch({ tab }), replace: true })
      }
    >
      <div className="simulator-title">
        <h1>{t("simulator.title")}</h1>
        <TabList aria-label={t("simulator.title")}>
          {tabs.map((id) => (
            <Tab key={id} id={id}>
              {t(`simulator.tabs.${id}`)}
            </Tab>
          ))}
        </TabList>
        <ModeLabel mode="simulation" />
        <p className="soft small">{t("simulator.harmless")}</p>
        <BundleSelect />
      </div>
      {tabs.map((id) => {
        const Panel = PANELS[id];
        return (
          <TabPanel key={id} id={id} className="simulator-panel">
            <Panel
              drawExecution={(view, clock) => <SimulatedExecution view={view} clock={clock} />}
            />
          </TabPanel>
        );
      })}
    </Tabs>
  );
}
