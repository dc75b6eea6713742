import "./answer.css";

import { Link } from "@tanstack/react-router";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { AnswerRow, AnswerView, Verdict } from "@/backend";
import { fold } from "@/components/fold";
import { Icon } from "@/components/Icon";
import { Paged } from "@/components/Paged";
import { Select } from "@/components/Select";
import { Empty } from "@/components/States";
import { Status, TONE_ICONS } from "@/components/Status";

const FILTERS = ["ALL", "PASS", "FAIL", "UNKNOWN"] as const;
/** A table this short is read faster than it is filtered. */
const MOST_UNFILTERED = 8;

/** The rules behind one row's answer. */
export interface Grounds {
  content: ReactNode;
  onOpen: () => void;
}

interface Props {
  answer: AnswerView;
  /** With none, each row is a link to its person or permit. */
  groundsOf?: (row: AnswerRow) => Grounds | null;
}

export function AnswerTable({ answer: { of, rows }, groundsOf }: Props): ReactElement {
  const { t } = useTranslation();
  const [text, setText] = useState("");
  const [filter, setFilter] = useState<Verdict | "ALL">("ALL");
  const having = (wanted: typeof filter): AnswerRow[] =>
    rows.filter(({ verdict }) => wanted === "ALL" || verdict === wanted);
  const sought = fold(text);
  const shown = having(filter).filter(
    ({ subject, name }) => sought === "" || fold(`${name ?? ""} ${subject}`).includes(sought),
  );
  const kind = of === "PERMITS" ? "permit" : "person";

  return (
    <section className="answer stack tight">
      {rows.length > MOST_UNFILTERED && (
        <div className="answer-filters">
          <div className="field">
            <input
              aria-label={t(`answer.find.${kind}`)}
              placeholder={t(`answer.find.${kind}`)}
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
                <th scope="col">{t(`answer.${kind}`)}</th>
                <th scope="col">{t("execution.tabs.answer")}</th>
                <th scope="col">{t("answer.why")}</th>
              </tr>
            </thead>
            <tbody>
              {page.map((row) =>
                groundsOf === undefined ? (
                  <Cells key={row.subject} row={row}>
                    <Linked row={row} kind={kind} />
                  </Cells>
                ) : (
                  <Opening
                    key={row.subject}
                    row={row}
                    grounds={groundsOf(row)}
                    startsOpen={rows.length === 1}
                  />
                ),
              )}
            </tbody>
          </table>
        )}
      </Paged>
      {shown.length === 0 && <Empty>{t("answer.noMatch")}</Empty>}
    </section>
  );
}

function Named({ row: { name, subject } }: { row: AnswerRow }): ReactElement {
  return (
    <span>
      <strong>{name ?? subject}</strong>{" "}
      {name !== null && <span className="soft small">{subject}</span>}
    </span>
  );
}

function Linked({ row, kind }: { row: AnswerRow; kind: "permit" | "person" }): ReactElement {
  return kind === "permit" ? (
    <Link className="answer-person" to="/permits/$permitId" params={{ permitId: row.subject }}>
      <Named row={row} />
    </Link>
  ) : (
    <Link className="answer-person" to="/people" search={{ person: row.subject }}>
      <Named row={row} />
    </Link>
  );
}

function Cells(props: { row: AnswerRow; brief?: boolean; children: ReactNode }): ReactElement {
  const { t } = useTranslation();
  const { verdict, tone, message } = props.row;
  return (
    <tr>
      <th scope="row">{props.children}</th>
      <td>
        <Status tone={tone} icon={TONE_ICONS[tone] ?? (verdict === "PASS" ? "check" : "dash")}>
          {/* Beside a name, a yes to "who is not cleared?" reads as a clearance. */}
          {t(
            verdict === "PASS" && tone === "FAILED" ? "answer.amiss" : `answer.verdict.${verdict}`,
          )}
        </Status>
      </td>
      <td>
        <span className="answer-why" data-brief={props.brief}>
          {message}
        </span>
      </td>
    </tr>
  );
}

function Opening(props: {
  row: AnswerRow;
  grounds: Grounds | null;
  startsOpen: boolean;
}): ReactElement {
  const { row, grounds } = props;
  const [open, setOpen] = useState(props.startsOpen);

  function toggle(): void {
    setOpen(!open);
    if (!open) grounds?.onOpen();
  }

  return (
    <>
      <Cells row={row} brief={grounds !== null}>
        <Button
          className="answer-person"
          aria-expanded={open}
          isDisabled={grounds === null}
          onPress={toggle}
        >
          <Icon name="chevron" />
          <Named row={row} />
        </Button>
      </Cells>
      {open && grounds !== null && (
        <tr>
          <td colSpan={3}>{grounds.content}</td>
        </tr>
      )}
    </>
  );
}
