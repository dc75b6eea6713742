import { Fragment, type ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { DatesHeld, ImportOptions, ImportReport } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Select } from "@/components/Select";
import { TextFilter } from "@/components/TextFilter";
import { including } from "@/records/described/kinds";

import { DATES, onSheet } from "./options";

export interface Adjusting {
  report: ImportReport;
  options: ImportOptions;
  onChange: (options: ImportOptions) => void;
}

/** How the file is read, all of which can be corrected. */
export function Mapping(props: Adjusting & { ofPeople: boolean }): ReactElement {
  const { report, options, ofPeople, onChange } = props;
  const { t } = useTranslation();
  const sheet = options.sheet ?? report.sheet ?? "";
  const dates = options.dates ?? report.dates ?? "";
  const unchosen = (value: string): { value: ""; label: string }[] =>
    value === "" ? [{ value, label: t("permit.choose") }] : [];
  const fields = [{ value: "", label: t("imports.dropped") }, ...report.fields];

  return (
    <div className="import-mapping">
      <Section title={t("imports.mapping")}>
        <div className="stack">
          {report.remembered && <p className="soft small">{t("imports.remembered")}</p>}
          {report.sheets.length > 1 && (
            <Select
              label={t("imports.sheet")}
              value={sheet}
              options={[
                ...unchosen(sheet),
                ...report.sheets.map((value) => ({ value, label: value })),
              ]}
              onChange={(name) => onChange(onSheet(name))}
            />
          )}
          {report.bareCourses && (
            <Select<DatesHeld | "">
              label={t("imports.dates.label")}
              value={dates}
              options={[
                ...unchosen(dates),
                ...DATES.map((value) => ({ value, label: t(`imports.dates.${value}`) })),
              ]}
              onChange={(held) => onChange({ dates: held === "" ? undefined : held })}
            />
          )}
          <div className="import-columns stack tight">
            {report.columns.map(({ letter, header, field, doubtful }) => {
              const value = options.columns?.[letter] ?? field ?? "";
              const choose = (held: string): void =>
                onChange({ columns: { ...options.columns, [letter]: held } });
              return (
                <Fragment key={letter}>
                  <Select
                    label={`${letter} · ${header || t("imports.noHeader")}`}
                    value={value}
                    options={including(fields, field ?? "", value)}
                    onChange={choose}
                  />
                  {doubtful && (
                    <div className="stack tight">
                      <Notice tone="UNKNOWN" icon="question">
                        {t(field === "employeeId" ? "imports.vague" : "imports.doubtful")}
                      </Notice>
                      <div className="row">
                        <Button onPress={() => choose(value)}>
                          {t(value === "" ? "imports.dropIt" : "imports.keepIt", { letter })}
                        </Button>
                      </div>
                    </div>
                  )}
                </Fragment>
              );
            })}
            <p className="soft small">{t("imports.droppedHint")}</p>
          </div>
          {ofPeople && (
            <div className="stack tight">
              <TextFilter
                label={t("imports.employer")}
                value={options.employer}
                onChange={(employer) => onChange({ employer })}
              />
              <p className="soft small">{t("imports.employerHint")}</p>
            </div>
          )}
        </div>
      </Section>
    </div>
  );
}
