import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Exam, PersonFile } from "@/backend";
import { Status, VERDICT_LOOKS } from "@/components/Status";
import { useRecordNames } from "@/records/people/useRecordNames";
import { Unreadable } from "@/records/Unreadable";
import { useFormat } from "@/time/useFormat";

import { ExamForm } from "./forms/ExamForm";
import { RecordSection } from "./RecordSection";

export function Exams({ file }: { file: PersonFile }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const names = useRecordNames();
  return (
    <RecordSection
      kind="exam"
      items={file.exams}
      nameOf={names.exam}
      columns={[
        {
          label: t("people.exam.date"),
          cell: ({ date }) => (date === undefined ? <Unreadable /> : format.day(date)),
        },
        { label: t("people.exam.result"), cell: (exam) => <Result exam={exam} /> },
        { label: t("people.exam.fitFor"), cell: ({ fitFor }) => names.works(fitFor) },
        {
          label: t("people.statedExpiry"),
          cell: ({ validUntil }) => (validUntil === undefined ? "–" : format.day(validUntil)),
        },
      ]}
      form={(exam = {}, onClose) => (
        <ExamForm person={file.employee} from={exam} onClose={onClose} />
      )}
    />
  );
}

function Result({ exam: { result } }: { exam: Exam }): ReactElement {
  const { t } = useTranslation();
  if (result === undefined) return <Status tone="UNKNOWN">{t("people.exam.unread")}</Status>;
  const look = VERDICT_LOOKS[result === "FIT" ? "PASS" : "FAIL"];
  return <Status {...look}>{t(`people.result.${result}`)}</Status>;
}
