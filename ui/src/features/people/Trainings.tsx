import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { PersonFile, Training } from "@/backend";
import { useRecordNames } from "@/records/people/useRecordNames";
import { useFormat } from "@/time/useFormat";

import { TrainingForm } from "./forms/TrainingForm";
import { RecordSection } from "./RecordSection";

export function Trainings({ file }: { file: PersonFile }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const names = useRecordNames();

  /** A value that an officer attested is shown with who did. */
  function column<Name extends keyof Training>(
    field: Name,
    label: string,
    words: (value: NonNullable<Training[Name]>) => string,
  ): { label: string; cell: (training: Training) => ReactNode } {
    return {
      label,
      cell: (training) => (
        <>
          {training[field] === undefined ? "–" : words(training[field])}
          {training.attested?.includes(field) === true && (
            <div className="soft small">
              {t("people.training.attestedBy", { name: training.attestedBy })}
            </div>
          )}
        </>
      ),
    };
  }

  return (
    <RecordSection
      kind="training"
      items={file.trainings}
      nameOf={names.training}
      columns={[
        column("course", t("people.training.course"), names.course),
        column("completedOn", t("people.training.completedOn"), format.day),
        column("hours", t("people.training.hours"), format.number),
        column("kind", t("people.training.kind"), (kind) => t(`people.kind.${kind}`)),
        column("delivery", t("people.training.delivery"), (way) => t(`people.delivery.${way}`)),
        column("validUntil", t("people.statedExpiry"), format.day),
      ]}
      form={(training = {}, onClose) => (
        <TrainingForm person={file.employee} from={training} onClose={onClose} />
      )}
    />
  );
}
