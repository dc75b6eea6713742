import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ImportChange, ImportProblem, ImportReport } from "@/backend";
import { Notice } from "@/components/Notice";
import { Paged } from "@/components/Paged";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

export function Summary({ report }: { report: ImportReport }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const leftOut = report.problems.length;
  return (
    <Section title={t("imports.summary")}>
      <dl className="import-counts">
        {(["added", "updated", "unchanged"] as const).map((count) => (
          <div key={count}>
            <dt>{t(`imports.count.${count}`)}</dt>
            <dd>{format.number(report[count])}</dd>
          </div>
        ))}
        <div>
          <dt>{t("imports.count.leftOut")}</dt>
          <dd>
            {leftOut === 0 ? (
              0
            ) : (
              <Status tone="UNKNOWN" icon="warning">
                {format.number(leftOut)}
              </Status>
            )}
          </dd>
        </div>
      </dl>
      <Remarks remarks={report.remarks} />
    </Section>
  );
}

export function Remarks({
  remarks,
  tone = "UNKNOWN",
}: {
  remarks: string[];
  tone?: "UNKNOWN" | "FAILED";
}): ReactElement[] {
  return remarks.map((remark) => (
    <Notice key={remark} tone={tone}>
      {remark}
    </Notice>
  ));
}

export function LeftOut({ problems }: { problems: ImportProblem[] }): ReactElement | null {
  const { t } = useTranslation();
  if (problems.length === 0) return null;
  return (
    <Section title={t("imports.leftOut.title")}>
      <p className="soft">{t("imports.leftOut.advice")}</p>
      <Paged items={problems} size={20}>
        {(page, from) => (
          <table className="table import-rows">
            <thead>
              <tr>
                <th scope="col">{t("imports.row")}</th>
                <th scope="col">{t("imports.leftOut.column")}</th>
                <th scope="col">{t("imports.leftOut.why")}</th>
              </tr>
            </thead>
            <tbody>
              {page.map(({ row, column, message }, index) => (
                <tr key={from + index}>
                  <th scope="row">{row}</th>
                  <td>{column}</td>
                  <td>{message}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </Section>
  );
}

export function Changes({ report }: { report: ImportReport }): ReactElement {
  const { t } = useTranslation();
  const { number } = useFormat();
  const { changes } = report;
  const total = report.added + report.updated;
  return (
    <Section title={t("imports.changes.title")}>
      {total === 0 && <p className="soft">{t("imports.changes.none")}</p>}
      {changes.length < total && (
        <p className="soft">
          {t("imports.changes.first", { shown: number(changes.length), total: number(total) })}
        </p>
      )}
      {changes.length > 0 && (
        <Paged items={changes} size={20}>
          {(page, from) => (
            <table className="table import-rows">
              <thead>
                <tr>
                  <th scope="col">{t("imports.row")}</th>
                  <th scope="col">{t("imports.changes.record")}</th>
                  <th scope="col">{t("imports.changes.values")}</th>
                </tr>
              </thead>
              <tbody>
                {page.map((change, index) => (
                  <ChangeRow key={from + index} change={change} />
                ))}
              </tbody>
            </table>
          )}
        </Paged>
      )}
    </Section>
  );
}

function ChangeRow({ change }: { change: ImportChange }): ReactElement {
  const { t } = useTranslation();
  const blank = t("history.timeline.blank");
  return (
    <tr>
      <th scope="row">{change.row}</th>
      <td>
        {change.title}
        <div className="soft small">
          {t(change.new ? "imports.changes.new" : "imports.changes.corrected")}
        </div>
      </td>
      <td className="changes">
        <ul className="row links small">
          {change.fields.map(({ label, before, after }, index) => (
            <li key={index}>
              <span className="soft">{label}:</span>{" "}
              {change.new ? (
                after
              ) : (
                <>
                  <del>{before || blank}</del> → <ins>{after || blank}</ins>
                </>
              )}
            </li>
          ))}
        </ul>
      </td>
    </tr>
  );
}
