import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ImportValue } from "@/backend";
import { Section } from "@/components/Section";
import { Select } from "@/components/Select";
import { Table } from "@/components/Table";
import { useFormat } from "@/time/useFormat";

import type { Adjusting } from "./Mapping";
import { explaining } from "./options";

/** Asks once about each wording that Aval does not know. No meaning is preselected. */
export function Values({ report, options, onChange }: Adjusting): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  if (report.values.length === 0) return null;
  const shown = ({ written }: ImportValue): string =>
    written === "" ? t("imports.values.blank") : t("common.quoted", { text: written });
  const meaning = (own: ImportValue): ReactElement => (
    <Select
      unlabelled
      label={t("imports.values.of", { written: shown(own) })}
      value={options.values?.[own.field]?.[own.written] ?? own.value ?? ""}
      options={[{ value: "", label: t("permit.choose") }, ...own.choices]}
      onChange={(value) => onChange(explaining(options, own, value))}
    />
  );
  return (
    <Section title={t("imports.values.title")}>
      <p className="soft">{t("imports.values.about")}</p>
      <Table
        pageSize={10}
        className="import-answers"
        items={report.values}
        columns={[
          [t("imports.courses.written"), shown],
          [t("imports.leftOut.column"), ({ column }) => column],
          [t("imports.courses.rows"), ({ rows }) => format.number(rows)],
          [t("imports.values.means"), meaning],
        ]}
      />
    </Section>
  );
}
