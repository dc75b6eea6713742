import type { ReactElement } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Section } from "@/components/Section";

import { type ImportJob, MOST_MEGABYTES } from "./useImport";

const KINDS = ["employees", "exams", "trainings"] as const;
const ENDINGS = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"];

export function ChooseFile({ job }: { job: ImportJob }): ReactElement {
  const { t } = useTranslation();
  return (
    <Section title={t("imports.choose")}>
      <div className="stack">
        <p>{t("imports.chooseHint", { most: MOST_MEGABYTES })}</p>
        <div className="import-kinds">
          {KINDS.map((kind, index) => (
            <FileTrigger
              key={kind}
              acceptedFileTypes={ENDINGS}
              onSelect={(files) => files?.[0] && job.open(kind, files[0])}
            >
              <Button variant="choice" isDisabled={job.opening.isPending}>
                <strong>
                  {index + 1}. {t(`imports.kind.${kind}`)}…
                </strong>
                <span className="soft">{t(`imports.holds.${kind}`)}</span>
              </Button>
            </FileTrigger>
          ))}
        </div>
        <ErrorNotice error={job.opening.error} />
      </div>
    </Section>
  );
}
