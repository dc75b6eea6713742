import "./execution.css";

import { lazy, type ReactElement, type ReactNode, Suspense, useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Loading } from "@/components/States";

import { CallTree } from "./calls/CallTree";
import { Checks } from "./checks/Checks";
import { EvidencePanel } from "./evidence/EvidencePanel";
import { History } from "./History";
import { PermitHeading } from "./PermitHeading";
import { PermitTab } from "./PermitTab";
import { firstProblem, type Selecting, type Selection } from "./selection";
import { VerdictBar } from "./VerdictBar";

const Plan = lazy(() => import("./plan/Plan"));
const TABS = ["checks", "permit", "plan", "history"] as const;

interface Props {
  view: ExecutionView;
  /** Beside the title. */
  tools?: ReactNode;
  /** Beside the verdict. */
  actions?: ReactNode;
  notices?: ReactNode;
}

/** Draws an execution and asks the backend nothing, so it serves one from any origin. */
export function Execution({ view, tools, actions, notices }: Props): ReactElement {
  const { t } = useTranslation();
  const [picked, setPicked] = useState<Selection | null>(null);
  const selecting: Selecting = { selection: picked ?? firstProblem(view), onSelect: setPicked };

  return (
    <article className="pane execution">
      <PermitHeading view={view} />
      <VerdictBar view={view}>{actions}</VerdictBar>
      <div className="execution-tools">{tools}</div>
      {notices}
      <div className="execution-body">
        <Tabs className="tabs card">
          <TabList aria-label={t("execution.tabs.label")}>
            {TABS.map((id) => (
              <Tab key={id} id={id}>
                {t(`execution.tabs.${id}`)}
              </Tab>
            ))}
          </TabList>
          <TabPanel id="checks">
            <Checks view={view} {...selecting} />
          </TabPanel>
          <TabPanel id="permit">
            <PermitTab view={view} />
          </TabPanel>
          <TabPanel id="plan">
            <Suspense fallback={<Loading />}>
              <Plan tasks={view.tasks} {...selecting} />
            </Suspense>
          </TabPanel>
          <TabPanel id="history">
            <History view={view} />
          </TabPanel>
        </Tabs>
        <CallTree view={view} {...selecting} />
        <EvidencePanel view={view} selection={selecting.selection} />
      </div>
    </article>
  );
}
