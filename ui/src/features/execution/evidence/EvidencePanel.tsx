import "./evidence.css";

import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, FindingView, TaskView } from "@/backend";
import { Empty } from "@/components/States";
import { Evidence } from "@/records/executions/Evidence";
import { fanOuts } from "@/records/executions/fanOut";
import { evidenceWithIds, findingTitle } from "@/records/executions/finding";
import { FindingStatus } from "@/records/executions/FindingStatus";

import { Basis } from "../checks/Basis";
import type { ProblemSlot } from "../checks/Problems";
import { evidenceOf, findingId, selectedFindings, type Selecting } from "../selection";
import { FanOutDetail } from "./FanOutDetail";
import { Provenance } from "./Provenance";
import { TaskDetail } from "./TaskDetail";

export interface EvidenceProps extends Selecting, ProblemSlot {
  view: ExecutionView;
  taskActions?: (task: TaskView) => ReactNode;
}

export function EvidencePanel(props: EvidenceProps): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="panel card">
      <h2 className="panel-title eyebrow">{t("trace.evidence.title")}</h2>
      <EvidenceBody {...props} />
    </div>
  );
}

export function EvidenceBody(props: EvidenceProps): ReactElement {
  const { t } = useTranslation();
  return (
    <section
      // A new pick starts at the top.
      key={props.selection?.id}
      className="panel-body evidence-panel"
      aria-label={t("trace.evidence.title")}
      tabIndex={0}
    >
      <Picked {...props} />
    </section>
  );
}

function Picked(props: EvidenceProps): ReactElement {
  const { view, selection, onSelect, taskActions, problemAction } = props;
  const { t } = useTranslation();
  const findings = selectedFindings(view, selection);
  if (findings.length > 0)
    return <FindingDetail view={view} findings={findings} problemAction={problemAction} />;

  const task = view.tasks.find(
    ({ taskId }) => selection?.kind === "task" && taskId === selection.id,
  );
  if (task !== undefined) return <TaskDetail task={task} actions={taskActions?.(task)} />;

  const fanOut =
    selection?.kind === "fanOut"
      ? fanOuts(view.tasks).find(({ id }) => id === selection.id)
      : undefined;
  if (fanOut !== undefined) return <FanOutDetail fanOut={fanOut} onSelect={onSelect} />;

  const [call] = evidenceWithIds(view, selection?.kind === "call" ? [selection.id] : []);
  if (call !== undefined) return <Evidence opened evidence={call} />;

  return <Empty>{t("trace.evidence.hint")}</Empty>;
}

interface DetailProps extends ProblemSlot {
  view: ExecutionView;
  findings: FindingView[];
}

function FindingDetail({ view, findings, problemAction }: DetailProps): ReactElement {
  const { t } = useTranslation();
  const evidence = [...new Set(findings.flatMap((finding) => evidenceOf(view, finding)))];
  const opened = findings.some(({ health }) => health);
  return (
    <>
      {findings.map((finding) => (
        <div key={findingId(finding)}>
          <div className="finding-top">
            <FindingStatus finding={finding} />
            <h3>{findingTitle(finding)}</h3>
          </div>
          <p>{finding.message}</p>
          <Basis finding={finding} />
          {finding.inference && <p className="soft small">{t("checks.inference.meaning")}</p>}
          {/* In the list, the offer to mend it would name the cause. */}
          {finding.health && finding.verdict !== "PASS" && problemAction?.(finding)}
          <Provenance finding={finding} />
        </div>
      ))}
      {evidence.length === 0 && <p className="soft">{t("trace.evidence.none")}</p>}
      {evidence.map((each) => (
        <Evidence key={each.evidenceId} evidence={each} opened={opened} />
      ))}
    </>
  );
}
