import { useTranslation } from "react-i18next";

import type { Exam, Training, Work } from "@/backend";
import { useFormat } from "@/time/useFormat";

interface RecordNames {
  course: (course: string) => string;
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
  // Other courses are named by their standard, such as NR-35, in every language.
  const course = (code: string): string => (code === "FIRE" ? t("people.course.FIRE") : code);
  return {
    course,
    exam: ({ date }) => dated(t("people.exam.one"), date),
    training: (training) =>
      dated(course(training.course ?? t("people.training.one")), training.completedOn),
    works: (works = []) => works.map((work) => t(`permit.work.${work}`)).join(", ") || "–",
  };
}
