import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { ComparedFinding, Comparison, SideBySide } from "@/backend";
import { Details } from "@/components/Details";
import { Paged } from "@/components/Paged";
import { Empty } from "@/components/States";
import { useTerms } from "@/records/bundles/SideOutcome";
import { findingTitle } from "@/records/executions/finding";
import { FindingStatus } from "@/records/executions/FindingStatus";
import { TaskState } from "@/records/executions/TaskState";
import { behind, isVeil, veiled } from "@/records/executions/veil";
import { useFormat } from "@/time/useFormat";

import {
  findingDiffers,
  pairFindings,
  pairTasks,
  taskDiffers,
  type TaskSide,
  tasksOf,
} from "./pairs";

interface Line {
  key: string;
  name: string;
  depth?: number;
  differs: boolean;
  /** Undefined if that side does not have it. */
  before: ReactNode;
  after: ReactNode;
}

export function FindingPairs({ comparison }: { comparison: Comparison }): ReactElement {
  const { t } = useTranslation();
  const [before, after] = [comparison.before.findings, comparison.after.findings];
  const shown = (all: ComparedFinding[]): ComparedFinding[] =>
    veiled(all).map((each) => ({
      ...each,
      differs: behind(each, all).some(({ differs }) => differs),
    }));
  const lines = pairFindings(shown(before), shown(after)).map((pair) => ({
    key: pair.key,
    name: findingTitle({ ...pair.either, title: pair.either.title || t("checks.private.title") }),
    differs: findingDiffers(pair),
    before: pair.before && <Finding finding={pair.before} all={before} />,
    after: pair.after && <Finding finding={pair.after} all={after} />,
  }));
  return <Table label={t("compare.tabs.findings")} lines={lines} />;
}

function Finding({
  finding,
  all,
}: {
  finding: ComparedFinding;
  all: ComparedFinding[];
}): ReactElement {
  const { t } = useTranslation();
  return (
    <>
      <FindingStatus finding={finding} />
      {isVeil(finding) ? (
        <Details lazy label={t("checks.private.why")}>
          {behind(finding, all).map((each, index) => (
            <div key={index}>
              <FindingStatus finding={each} /> <strong>{each.title}</strong>
              <p>{each.message}</p>
            </div>
          ))}
        </Details>
      ) : (
        <p>{finding.message}</p>
      )}
    </>
  );
}

export function TaskPairs({
  both: { comparison, before, after },
}: {
  both: SideBySide;
}): ReactElement {
  const { t } = useTranslation();
  const pairs = pairTasks(
    tasksOf(before, comparison.before.check),
    after === null ? [] : tasksOf(after, comparison.after.check),
  );
  const lines = pairs.map((pair) => ({
    key: pair.key,
    name: [pair.either.task.agentName, pair.either.about].filter(Boolean).join(" · "),
    depth: pair.depth,
    differs: taskDiffers(pair),
    before: pair.before && <Task side={pair.before} />,
    after: pair.after && <Task side={pair.after} />,
  }));
  return <Table label={t("compare.tabs.tree")} lines={lines} />;
}

function Task({ side: { task, calls } }: { side: TaskSide }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <>
      <TaskState task={task} />{" "}
      <span className="soft small">
        · {task.agentId}@{task.agentVersion}
        {task.costMicros > 0 && ` · ${t("trace.task.cost")} ${format.money(task.costMicros)}`}
      </span>
      {[...new Set(calls)].map((capability) => (
        <p key={capability}>
          <code>
            {capability} × {calls.filter((each) => each === capability).length}
          </code>
        </p>
      ))}
    </>
  );
}

export function TermPairs({ comparison }: { comparison: Comparison }): ReactElement {
  const { t } = useTranslation();
  const lines = useTerms(comparison).map(({ label, before, after }) => ({
    key: label,
    name: label,
    differs: before !== after,
    before,
    after,
  }));
  return <Table label={t("compare.tabs.terms")} lines={lines} />;
}

function Table({ label, lines }: { label: string; lines: Line[] }): ReactElement {
  const { t } = useTranslation();
  if (lines.length === 0) return <Empty>{t("compare.side.neither")}</Empty>;
  const absent = <span className="soft">{t("compare.side.absent")}</span>;
  return (
    <Paged items={lines}>
      {(page) => (
        <table className="table" aria-label={label}>
          <thead>
            <tr>
              <th scope="col">
                {t("compare.differing", { count: lines.filter(({ differs }) => differs).length })}
              </th>
              <th scope="col">{t("compare.side.recorded")}</th>
              <th scope="col">{t("compare.side.simulated")}</th>
            </tr>
          </thead>
          <tbody>
            {page.map(({ key, name, depth = 0, differs, before, after }) => (
              <tr key={key} data-differs={differs || undefined}>
                <th scope="row">
                  <div style={{ paddingLeft: `${depth}rem` }}>
                    {name} {differs && <span className="differs">{t("compare.side.differs")}</span>}
                  </div>
                </th>
                <td>{before ?? absent}</td>
                <td>{after ?? absent}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}
