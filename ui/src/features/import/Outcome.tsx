import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type {
  Ask,
  FilePart,
  ImportChange,
  ImportProblem,
  ImportReport,
  Spreadsheet,
} from "@/backend";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { Table } from "@/components/Table";
import { DownloadButton } from "@/records/DownloadButton";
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

export function LeftOut({
  sheet,
  problems,
}: {
  sheet: Spreadsheet;
  problems: ImportProblem[];
}): ReactElement | null {
  const { t } = useTranslation();
  if (problems.length === 0) return null;

  async function toMend(ask: Ask): Promise<FilePart> {
    const asked: Spreadsheet = { ...sheet, options: { ...sheet.options, leftOut: "xlsx" } };
    const report = await ask({ type: "import", sheet: asked, apply: null, everyRecord: false });
    if (report.leftOut === null) throw new Error(report.question?.message);
    return report.leftOut;
  }

  return (
    <Section
      title={t("imports.leftOut.title")}
      action={<DownloadButton what={toMend}>{t("imports.leftOut.save")}</DownloadButton>}
    >
      <p className="soft">{t("imports.leftOut.advice")}</p>
      <Table
        pageSize={20}
        className="import-rows"
        items={problems}
        columns={[
          [t("imports.row"), ({ row }) => row],
          [t("imports.leftOut.column"), ({ column }) => column],
          [t("imports.leftOut.why"), ({ message }) => message],
        ]}
      />
    </Section>
  );
}

export function Changes({ report }: { report: ImportReport }): ReactElement {
  const { t } = useTranslation();
  const { number } = useFormat();
  const { changes } = report;
  const total = report.added + report.updated;
  const titled = (change: ImportChange): ReactElement => (
    <>
      {change.title}
      <div className="soft small">
        {t(change.new ? "imports.changes.new" : "imports.changes.corrected")}
      </div>
    </>
  );
  return (
    <Section title={t("imports.changes.title")}>
      {total === 0 && <p className="soft">{t("imports.changes.none")}</p>}
      {changes.length < total && (
        <p className="soft">
          {t("imports.changes.first", { shown: number(changes.length), total: number(total) })}
        </p>
      )}
      {changes.length > 0 && (
        <Table
          pageSize={20}
          className="import-rows"
          items={changes}
          columns={[
            [t("imports.row"), ({ row }) => row],
            [t("imports.changes.record"), titled],
            [t("imports.changes.values"), (change) => <Values change={change} />],
          ]}
        />
      )}
    </Section>
  );
}

function Values({ change }: { change: ImportChange }): ReactElement {
  const { t } = useTranslation();
  const blank = t("history.timeline.blank");
  return (
    <div className="changes">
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
    </div>
  );
}
