import "./changes.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ComparedFinding } from "@/backend";
import { useFormat } from "@/time/useFormat";

import { findingTitle } from "../executions/finding";
import { SideOutcome, useTerms } from "./SideOutcome";
import type { Row } from "./tally";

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

/** Someone who may not read executions is given only the rule, as is anyone for health. */
function inWords(finding: ComparedFinding): string {
  return [findingTitle(finding) || finding.rule, finding.message].filter(Boolean).join(". ");
}
