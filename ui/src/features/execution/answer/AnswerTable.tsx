import { type ReactElement, useMemo, useState } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { AnswerRow, FindingView, Verdict } from "@/backend";
import { fold } from "@/components/fold";
import { Icon } from "@/components/Icon";
import { Paged } from "@/components/Paged";
import { Select } from "@/components/Select";
import { Empty } from "@/components/States";
import { Status, VERDICT_LOOKS } from "@/components/Status";

import { FindingRow } from "../checks/FindingRow";
import { findingId, type Selecting } from "../selection";

const FILTERS = ["ALL", "PASS", "FAIL", "UNKNOWN"] as const;
/** A table this short is read faster than it is filtered. */
const MOST_UNFILTERED = 8;

interface Props extends Selecting {
  rows: AnswerRow[];
  findings: FindingView[];
}

export function AnswerTable({ rows, findings, ...selecting }: Props): ReactElement {
  const { t } = useTranslation();
  const [text, setText] = useState("");
  const [filter, setFilter] = useState<Verdict | "ALL">("ALL");
  const having = (wanted: typeof filter): AnswerRow[] =>
    rows.filter(({ verdict }) => wanted === "ALL" || verdict === wanted);
  const sought = fold(text);
  const shown = having(filter).filter(
    ({ subject, name }) => sought === "" || fold(`${name ?? ""} ${subject}`).includes(sought),
  );
  const bySubject = useMemo(() => groupedBySubject(findings), [findings]);

  return (
    <section className="answer stack tight">
      {rows.length > MOST_UNFILTERED && (
        <div className="answer-filters">
          <div className="field">
            <input
              aria-label={t("answer.find")}
              placeholder={t("answer.find")}
              spellCheck={false}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </div>
          <Select
            inline
            label={t("answer.show")}
            value={filter}
            options={FILTERS.map((value) => ({
              value,
              label: `${t(`answer.verdict.${value}`)} (${having(value).length})`,
            }))}
            onChange={setFilter}
          />
        </div>
      )}
      <Paged key={`${filter}/${text}`} items={shown}>
        {(page) => (
          <table className="table" aria-label={t("execution.tabs.answer")}>
            <thead>
              <tr>
                <th scope="col">{t("answer.person")}</th>
                <th scope="col">{t("execution.tabs.answer")}</th>
                <th scope="col">{t("answer.why")}</th>
              </tr>
            </thead>
            <tbody>
              {page.map((row) => (
                <Person
                  key={row.subject}
                  row={row}
                  findings={bySubject.get(row.subject) ?? []}
                  startsOpen={rows.length === 1}
                  {...selecting}
                />
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {shown.length === 0 && <Empty>{t("answer.noMatch")}</Empty>}
    </section>
  );
}

function groupedBySubject(findings: FindingView[]): Map<string, FindingView[]> {
  const groups = new Map<string, FindingView[]>();
  for (const finding of findings) {
    const group = groups.get(finding.subject);
    if (group === undefined) groups.set(finding.subject, [finding]);
    else group.push(finding);
  }
  return groups;
}

interface PersonProps extends Selecting {
  row: AnswerRow;
  findings: FindingView[];
  startsOpen: boolean;
}

/** Opening a person lists the rules behind their answer, and picks the worst. */
function Person({ row, findings, startsOpen, ...selecting }: PersonProps): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(startsOpen);
  const [worst] = findings;

  function toggle(): void {
    setOpen(!open);
    if (!open && worst !== undefined) selecting.onSelect({ kind: "finding", id: findingId(worst) });
  }

  return (
    <>
      <tr>
        <th scope="row">
          <Button
            className="answer-person"
            aria-expanded={open}
            isDisabled={worst === undefined}
            onPress={toggle}
          >
            <Icon name="chevron" />
            <span>
              <strong>{row.name ?? row.subject}</strong>{" "}
              {row.name !== null && <span className="soft small">{row.subject}</span>}
            </span>
          </Button>
        </th>
        <td>
          <Status {...VERDICT_LOOKS[row.verdict]}>{t(`answer.verdict.${row.verdict}`)}</Status>
        </td>
        <td>
          <span className="answer-why" data-brief={worst !== undefined}>
            {row.message}
          </span>
        </td>
      </tr>
      {open && worst !== undefined && (
        <tr>
          <td colSpan={3}>
            <ul className="answer-findings">
              {findings.map((finding) => (
                <li key={findingId(finding)}>
                  <FindingRow finding={finding} {...selecting} />
                </li>
              ))}
            </ul>
          </td>
        </tr>
      )}
    </>
  );
}
