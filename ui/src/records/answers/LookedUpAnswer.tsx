import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { LookedUp } from "@/backend";
import { Icon } from "@/components/Icon";
import { Status, TONE_ICONS } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

import { AnswerTable } from "./AnswerTable";

/** An answer that needed no execution. It does not follow the records, so it says when it was true. */
export function LookedUpAnswer(props: { found: LookedUp; action?: ReactNode }): ReactElement {
  const { request, headline, summary, tone, answer, at } = props.found;
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <article className="pane looked-up">
      <header>
        <h1>{request.understood}</h1>
        <p className="soft">{t("answer.lookedUp", { when: format.dateTime(at) })}</p>
      </header>
      <section className="verdict card" data-tone={tone} aria-label={t("execution.verdict")}>
        <div className="verdict-text" role="status">
          <h2>
            <Icon name={TONE_ICONS[tone] ?? "info"} />
            {headline}
          </h2>
          <p>{summary}</p>
        </div>
        {props.action}
      </section>
      {answer.rows.length > 0 && (
        <div className="card padded">
          {answer.of === "PROBLEMS" ? (
            <ul className="stack tight" aria-label={t("answer.inTheWay")}>
              {answer.rows.map((row) => (
                <li key={row.message}>
                  <Status tone={row.tone}>{row.message}</Status>
                </li>
              ))}
            </ul>
          ) : (
            <AnswerTable answer={answer} />
          )}
        </div>
      )}
    </article>
  );
}
