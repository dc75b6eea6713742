import "./evidence.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, FindingView } from "@/backend";
import { Empty } from "@/components/States";
import { VerdictStatus } from "@/components/Status";

import { Basis } from "../checks/Basis";
import { findingTitle } from "../checks/FindingRow";
import { evidenceOf, evidenceWithIds, selectedFinding, type Selection } from "../selection";
import { Evidence } from "./Evidence";
import { TaskDetail } from "./TaskDetail";

interface Props {
  view: ExecutionView;
  selection: Selection | null;
}

export function EvidencePanel({ view, selection }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="panel card">
      <h2 className="panel-title eyebrow">{t("trace.evidence.title")}</h2>
      <section
        // A new pick starts at the top.
        key={selection?.id}
        className="panel-body evidence-panel"
        aria-label={t("trace.evidence.title")}
        tabIndex={0}
      >
        <Picked view={view} selection={selection} />
      </section>
    </div>
  );
}

function Picked({ view, selection }: Props): ReactElement {
  const { t } = useTranslation();
  const finding = selectedFinding(view, selection);
  if (finding !== undefined) return <FindingDetail view={view} finding={finding} />;

  const task = view.tasks.find(
    ({ taskId }) => selection?.kind === "task" && taskId === selection.id,
  );
  if (task !== undefined) return <TaskDetail task={task} />;

  const [call] = evidenceWithIds(view, selection?.kind === "call" ? [selection.id] : []);
  if (call !== undefined) return <Evidence evidence={call} />;

  return <Empty>{t("trace.evidence.hint")}</Empty>;
}

function FindingDetail({
  view,
  finding,
}: {
  view: ExecutionView;
  finding: FindingView;
}): ReactElement {
  const { t } = useTranslation();
  const evidence = evidenceOf(view, finding);
  return (
    <>
      <div>
        <div className="finding-top">
          <VerdictStatus verdict={finding.verdict} />
          <h3>{findingTitle(finding)}</h3>
        </div>
        <p>{finding.message}</p>
        <Basis finding={finding} />
      </div>
      {evidence.length === 0 && <p className="soft">{t("trace.evidence.none")}</p>}
      {evidence.map((each) => (
        <Evidence key={each.evidenceId} evidence={each} />
      ))}
    </>
  );
}
