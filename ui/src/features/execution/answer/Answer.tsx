import "./answer.css";

import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Empty } from "@/components/States";
import { Incidents } from "@/records/executions/Incidents";
import { veiled } from "@/records/executions/veil";

import { problemGroups } from "../checks/findings";
import { Opinions } from "../checks/Opinions";
import { Problems, type ProblemSlot } from "../checks/Problems";
import type { Selecting } from "../selection";
import { AnswerTable } from "./AnswerTable";

interface Props extends Selecting, ProblemSlot {
  view: ExecutionView;
}

/** The answer to a question, person by person, below any problems that cast doubt on it. */
export function Answer({ view, problemAction, ...selecting }: Props): ReactElement {
  const { t } = useTranslation();
  const { answer } = view;
  const findings = useMemo(() => veiled(view.findings), [view.findings]);
  const rows = answer?.rows ?? [];
  const listed = new Set(rows.map(({ subject }) => subject));
  const problems = problemGroups(findings.filter(({ subject }) => !listed.has(subject)));
  const lack = answer !== null ? "nobody" : view.endedAt === null ? "running" : "none";
  // These go above a list of people, where they will be seen, and below a single person.
  const opinions = <Opinions view={view} {...selecting} />;

  return (
    <div className="sections">
      {problems.length > 0 && (
        <Problems
          title={t("answer.problems")}
          groups={problems}
          problemAction={problemAction}
          {...selecting}
        />
      )}
      <Incidents incidents={view.incidents} />
      {rows.length !== 1 && opinions}
      {rows.length > 0 ? (
        <AnswerTable rows={rows} findings={findings} {...selecting} />
      ) : (
        <Empty>{t(`answer.${lack}`)}</Empty>
      )}
      {rows.length === 1 && opinions}
    </div>
  );
}
