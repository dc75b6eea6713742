import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Spreadsheet } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Failure } from "@/components/States";
import { Working } from "@/components/Working";
import { wasStopped } from "@/session/useLongCall";

import { Courses } from "./Courses";
import { Mapping } from "./Mapping";
import { Names } from "./Names";
import { Changes, LeftOut, Summary } from "./Outcome";
import { Question } from "./Question";
import type { ImportJob } from "./useImport";
import { useSheetKinds } from "./useSheetKinds";
import { Values } from "./Values";

export function Preview({ job, sheet }: { job: ImportJob; sheet: Spreadsheet }): ReactElement {
  const { t } = useTranslation();
  const { report, previewing, applying, call, adjust, apply } = job;
  const { options } = sheet;
  const kind = useSheetKinds().find(({ plural }) => plural === sheet.kind);
  const ofPeople = kind?.name === "employee" || kind?.of === "person";
  const failure = previewing.error && (
    <Failure error={previewing.error} onRetry={() => adjust({})} />
  );

  return (
    <>
      {report === null ? (
        (failure ?? <Working label={t("imports.reading")} progress={call.progress} />)
      ) : (
        <div className="import-preview">
          <Mapping ofPeople={ofPeople} report={report} options={options} onChange={adjust} />
          <div
            className="import-outcome stack"
            role="group"
            tabIndex={0}
            aria-label={t("imports.outcome")}
            aria-busy={previewing.isPending}
          >
            {failure}
            {!failure && report.question !== null && (
              <Question question={report.question} sheets={report.sheets} onAnswer={adjust} />
            )}
            {!failure && report.question === null && <Summary report={report} />}
            {!failure && (report.question?.option ?? "values") === "values" && (
              <Values report={report} options={options} onChange={adjust} />
            )}
            {!failure && report.question === null && (
              <>
                <Names
                  mayAdd={kind?.name === "employee"}
                  report={report}
                  options={options}
                  onChange={adjust}
                />
                <LeftOut sheet={sheet} problems={report.problems} />
                <Courses report={report} options={options} onChange={adjust} />
                <Changes report={report} />
              </>
            )}
          </div>
        </div>
      )}
      {wasStopped(applying.error) ? (
        <Notice tone="UNKNOWN" role="status">
          {t("imports.stopped")}
        </Notice>
      ) : (
        <ErrorNotice error={applying.error} />
      )}
      {applying.isPending ? (
        <Working
          label={t("imports.importing")}
          progress={call.progress}
          stopping={call.stopping}
          onStop={call.stop}
        />
      ) : (
        <div className="row spread">
          <span className="soft" role="status">
            {t(previewing.isPending && report !== null ? "imports.reading" : "imports.notYet")}
          </span>
          <div className="row">
            <Button onPress={job.discard}>{t("common.cancel")}</Button>
            <Button variant="primary" isDisabled={apply === null} onPress={apply ?? undefined}>
              {t("imports.apply")}
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
