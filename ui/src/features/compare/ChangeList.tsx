import { type ReactElement, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ComparedFinding } from "@/backend";
import { Icon } from "@/components/Icon";
import { Status } from "@/components/Status";
import { VirtualList } from "@/components/VirtualList";
import { findingTitle } from "@/features/execution/checks/FindingRow";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

import { SideBySideDialog } from "./SideBySideDialog";
import { SideOutcome, useTerms } from "./SideOutcome";
import { type Group, GROUPS, LOOKS, type Row } from "./tally";
import type { Run } from "./useRun";

const keyOf = (item: Group | Row): string => (typeof item === "string" ? item : item.executionId);

export function ChangeList({ run, only }: { run: Run; only: Group | null }): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const [opened, setOpened] = useState<Row | null>(null);
  const { rows } = run.tally;
  const items = useMemo(
    () =>
      (only === null ? GROUPS : [only]).flatMap((group) =>
        rows[group] === undefined ? [] : [group, ...rows[group]],
      ),
    [rows, only],
  );

  function draw(item: Group | Row): ReactElement {
    if (typeof item === "string") {
      return (
        <h3 data-tone={LOOKS[item].tone}>
          <Status {...LOOKS[item]}>{t(`compare.change.${item}`)}</Status>
        </h3>
      );
    }
    if (!mayRead)
      return (
        <div className="change-item">
          <ChangeSummary row={item} />
        </div>
      );
    return (
      <button type="button" className="change-item" onClick={() => setOpened(item)}>
        <ChangeSummary row={item} />
        <Icon name="chevron" />
      </button>
    );
  }

  return (
    <>
      <VirtualList
        className="change-list"
        label={t("compare.list")}
        items={items}
        keyOf={keyOf}
        rowHeightPx={56}
      >
        {draw}
      </VirtualList>
      {!mayRead && <p className="soft small change-note">{t("compare.mayNotOpen")}</p>}
      {opened !== null && (
        <SideBySideDialog row={opened} files={run.files} onClose={() => setOpened(null)} />
      )}
    </>
  );
}

export function ChangeSummary({ row }: { row: Row }): ReactElement {
  const format = useFormat();
  return (
    <span className="change-text">
      <span className="change-top">
        <span>
          <strong>{row.permitId}</strong> {row.title}
        </span>
        <time className="soft small" dateTime={row.startedAt}>
          {format.dateTime(row.startedAt)}
        </time>
      </span>
      <Why row={row} />
    </span>
  );
}

function Why({ row }: { row: Row }): ReactElement {
  const { t } = useTranslation();
  const terms = useTerms(row);
  const { change, before, after, missing, differing } = row;
  if (!row.comparable)
    return (
      <>
        {missing.map((what, index) => (
          <span key={index}>{what}</span>
        ))}
      </>
    );

  // What had blocked it, or else what the new rules find.
  const sides = change === "NOW_READY" ? [before, after] : [after, before];
  const all = sides.flatMap(({ findings }) => findings);
  const finding = all.find(({ verdict }) => verdict !== "PASS") ?? all[0];
  return (
    <>
      {change === "OUTCOME" && (
        <span>
          <SideOutcome side={before} /> → <SideOutcome side={after} />
        </span>
      )}
      {change === "TERMS" &&
        terms
          .filter((term) => term.before !== term.after)
          .map((term) => (
            <span key={term.label}>
              {term.label}: {term.before} → <strong>{term.after}</strong>
            </span>
          ))}
      {finding !== undefined && (
        <span className="soft">
          {t(after.findings.includes(finding) ? "compare.now" : "compare.was", {
            verdict: t(
              `${finding.inference ? "checks.inference" : "common.verdict"}.${finding.verdict}`,
            ),
            what: inWords(finding),
          })}
          {differing > 1 && ` ${t("compare.more", { count: differing - 1 })}`}
        </span>
      )}
    </>
  );
}

/** Someone who may not read executions is given only the rule. */
function inWords(finding: ComparedFinding): string {
  return [findingTitle(finding) || finding.rule, finding.message].filter(Boolean).join(". ");
}
