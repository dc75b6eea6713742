import "./execution.css";

import { lazy, type ReactElement, type ReactNode, Suspense, useEffect, useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { ExecutionView, TaskView } from "@/backend";
import { Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { Extension } from "@/records/executions/Extension";
import { isDead } from "@/records/executions/Message";
import { useHandheld } from "@/styles/media";

import { Answer } from "./answer/Answer";
import { QuestionHeading } from "./answer/QuestionHeading";
import { CallTree } from "./calls/CallTree";
import { Checks } from "./checks/Checks";
import type { ProblemSlot } from "./checks/Problems";
import { EvidenceDialog } from "./evidence/EvidenceDialog";
import { EvidencePanel } from "./evidence/EvidencePanel";
import { History } from "./History";
import { Messages } from "./messages/Messages";
import { PermitHeading } from "./PermitHeading";
import { PermitTab } from "./PermitTab";
import { firstProblem, type Selecting, type Selection } from "./selection";
import { VerdictBar } from "./VerdictBar";

const loadPlan = (): Promise<typeof import("./plan/Plan")> => import("./plan/Plan");
const Plan = lazy(loadPlan);
const PERMIT_TABS = ["checks", "permit", "plan", "messages", "history"] as const;
const QUESTION_TABS = ["answer", "plan", "messages", "history"] as const;

interface Props extends ProblemSlot {
  view: ExecutionView;
  /** Beside the title. */
  tools?: ReactNode;
  /** Beside the verdict. */
  actions?: ReactNode;
  notices?: ReactNode;
  /** In the detail of the picked task. */
  taskActions?: (task: TaskView) => ReactNode;
}

/**
 * Draws an execution without calling the backend, so it serves live, replayed and simulated ones.
 */
export function Execution(props: Props): ReactElement {
  const { view, tools, actions, notices, problemAction, taskActions } = props;
  const { t } = useTranslation();
  const [picked, setPicked] = useState<Selection | null>(null);
  const [reading, setReading] = useState(false);
  const handheld = useHandheld();
  const selecting: Selecting = {
    selection: picked ?? firstProblem(view),
    onSelect: (selection) => {
      setPicked(selection);
      setReading(handheld);
    },
  };
  const evidence = { view, taskActions, problemAction, ...selecting };
  const { question } = view.request;
  const dead = view.messages.filter(isDead).length;

  // Preloaded while the server is reachable, since a module that fails to load is never retried.
  useEffect(() => {
    loadPlan().catch(() => undefined);
  }, []);

  return (
    <article className="pane execution">
      {question ? <QuestionHeading view={view} /> : <PermitHeading view={view} />}
      <Extension view={view} />
      <VerdictBar view={view}>{actions}</VerdictBar>
      <div className="execution-tools">{tools}</div>
      {notices}
      <div className="execution-body">
        <Tabs className="tabs card">
          <TabList aria-label={t("execution.tabs.label")}>
            {(question ? QUESTION_TABS : PERMIT_TABS).map((id) => (
              <Tab key={id} id={id}>
                {t(`execution.tabs.${id}`)}
                {id === "messages" && dead > 0 && (
                  <Status tone="FAILED">
                    <span className="visually-hidden">{t("mail.deadLetters")}: </span>
                    {dead}
                  </Status>
                )}
              </Tab>
            ))}
          </TabList>
          <TabPanel id="answer">
            <Answer view={view} problemAction={problemAction} {...selecting} />
          </TabPanel>
          <TabPanel id="checks">
            <Checks view={view} problemAction={problemAction} {...selecting} />
          </TabPanel>
          <TabPanel id="permit">
            <PermitTab view={view} />
          </TabPanel>
          <TabPanel id="plan">
            <Suspense fallback={<Loading />}>
              <Plan tasks={view.tasks} {...selecting} />
            </Suspense>
          </TabPanel>
          <TabPanel id="messages">
            <Messages view={view} />
          </TabPanel>
          <TabPanel id="history">
            <History view={view} />
          </TabPanel>
        </Tabs>
        <CallTree view={view} {...selecting} />
        {!handheld && <EvidencePanel {...evidence} />}
        {handheld && reading && <EvidenceDialog {...evidence} onClose={() => setReading(false)} />}
      </div>
    </article>
  );
}
