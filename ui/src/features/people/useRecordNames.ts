import { useTranslation } from "react-i18next";

import type { Exam, Training, Work } from "@/backend";
import { useFormat } from "@/time/useFormat";

interface RecordNames {
  exam: (exam: Exam) => string;
  training: (training: Training) => string;
  works: (works: Work[] | undefined) => string;
}

/** Records in the few words that tell one from another. */
export function useRecordNames(): RecordNames {
  const { t } = useTranslation();
  const format = useFormat();
  const dated = (what: string, day: string | undefined): string =>
    day === undefined
      ? t("people.undated", { what })
      : t("people.dated", { what, day: format.day(day) });
  return {
    exam: ({ date }) => dated(t("people.exam.one"), date),
    training: ({ course, completedOn }) => dated(course ?? t("people.training.one"), completedOn),
    works: (works = []) => works.map((work) => t(`permit.work.${work}`)).join(", ") || "–",
  };
}
