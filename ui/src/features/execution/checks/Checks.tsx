import "./checks.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Empty } from "@/components/States";
import { Cautions } from "@/records/executions/Cautions";
import { Conflict } from "@/records/executions/Conflict";
import { Incidents } from "@/records/executions/Incidents";
import { PastCheck } from "@/records/executions/PastCheck";
import { isOvertaken, pastCheckAt } from "@/records/executions/state";
import { veiled } from "@/records/executions/veil";

import { findingId, type Selecting } from "../selection";
import { CrewMatrix } from "./CrewMatrix";
import { FindingRow } from "./FindingRow";
import { crewTables, problemGroups } from "./findings";
import { Gauges } from "./Gauges";
import { Opinions } from "./Opinions";
import { Problems, type ProblemSlot } from "./Problems";

const PEOPLE_PER_TABLE = 3;

interface Props extends Selecting, ProblemSlot {
  view: ExecutionView;
}

/** In order of importance: what stops the release, what to weigh, and then what passes. */
export function Checks({ view, problemAction, ...selecting }: Props): ReactElement {
  const { t } = useTranslation();
  const { permitId, atmosphere } = view;
  const findings = veiled(view.findings);
  if (
    [findings, view.incidents, view.notices, view.consensus].every(({ length }) => length === 0)
  ) {
    return <Empty>{view.state === "RUNNING" ? t("checks.running") : t("checks.none")}</Empty>;
  }

  const problems = problemGroups(findings);
  const personal = findings.filter(({ subject }) => subject !== permitId);
  const crew = view.permit?.crew ?? [];
  const tables = crewTables(personal, crew, PEOPLE_PER_TABLE);
  const passing = findings.filter(
    ({ subject, verdict, inference }) => subject === permitId && verdict === "PASS" && !inference,
  );

  return (
    <div className="sections" data-overtaken={isOvertaken(view)}>
      <PastCheck view={view} />
      {problems.length > 0 && (
        <Problems
          title={t("checks.problems")}
          groups={problems}
          problemAction={problemAction}
          {...selecting}
        />
      )}
      <Cautions view={view} />
      <Incidents incidents={view.incidents} />
      <Conflict view={view} />
      <Opinions view={view} {...selecting} />
      {atmosphere !== null && atmosphere.gauges.length > 0 && (
        <Gauges
          gauges={atmosphere.gauges}
          findings={findings}
          pastAt={pastCheckAt(view)}
          {...selecting}
        />
      )}
      {tables.length > 0 && <CrewMatrix tables={tables} crew={crew} {...selecting} />}
      {passing.length > 0 && (
        <section>
          <h3 className="eyebrow">{t("checks.passing")}</h3>
          <ul className="findings">
            {passing.map((finding) => (
              <li key={findingId(finding)}>
                <FindingRow finding={finding} {...selecting} />
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
