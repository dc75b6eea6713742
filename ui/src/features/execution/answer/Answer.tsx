import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { AnswerRow, ExecutionView } from "@/backend";
import { Empty } from "@/components/States";
import { AnswerTable, type Grounds } from "@/records/answers/AnswerTable";
import { Incidents } from "@/records/executions/Incidents";
import { veiled } from "@/records/executions/veil";

import { FindingRow } from "../checks/FindingRow";
import { problemGroups } from "../checks/findings";
import { Opinions } from "../checks/Opinions";
import { Problems, type ProblemSlot } from "../checks/Problems";
import { findingId, type Selecting } from "../selection";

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

  /** Opening a person lists the rules behind their answer, and picks the worst. */
  function groundsOf({ subject }: AnswerRow): Grounds | null {
    const own = findings.filter((finding) => finding.subject === subject);
    const [worst] = own;
    if (worst === undefined) return null;
    return {
      onOpen: () => selecting.onSelect({ kind: "finding", id: findingId(worst) }),
      content: (
        <ul className="answer-findings">
          {own.map((finding) => (
            <li key={findingId(finding)}>
              <FindingRow finding={finding} {...selecting} />
            </li>
          ))}
        </ul>
      ),
    };
  }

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
      {answer !== null && rows.length > 0 ? (
        <AnswerTable answer={answer} groundsOf={groundsOf} />
      ) : (
        <Empty>{t(`answer.${lack}`)}</Empty>
      )}
      {rows.length === 1 && opinions}
    </div>
  );
}
