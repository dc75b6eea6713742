import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Attestation, ImportCourse } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { useLanguage } from "@/i18n";
import { DeliveryField, HoursField, KindField, typedHours } from "@/records/people/CourseFacts";
import { useRecordNames } from "@/records/people/useRecordNames";
import { parseReading } from "@/records/permits/readings";
import { useSession } from "@/session/SessionProvider";

const FACTS = ["months", "hours", "kind", "delivery"] as const;
const MOST_MONTHS = 120;

export function lacksOf({ lacks }: ImportCourse): (keyof Attestation)[] {
  return FACTS.filter((fact) => lacks.includes(fact));
}

interface Props {
  course: ImportCourse;
  from: Attestation | undefined;
  /** Given undefined if nothing was filled in. */
  onAttest: (word: Attestation | undefined) => void;
  onClose: () => void;
}

/** Nothing is prefilled, so that nobody attests a value only because it would pass. */
export function AttestDialog({ course, from = {}, onAttest, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const { account } = useSession();
  const language = useLanguage();
  const names = useRecordNames();
  const [months, setMonths] = useState(from.months?.toString() ?? "");
  const [hours, setHours] = useState(typedHours(from.hours, language));
  const [kind, setKind] = useState(from.kind);
  const [delivery, setDelivery] = useState(from.delivery);
  const asks = (fact: keyof Attestation): boolean =>
    lacksOf(course).includes(fact) || from[fact] !== undefined;

  function attest(): void {
    const word = { months: monthsIn(months), hours: parseReading(hours, language), kind, delivery };
    onAttest(FACTS.some((fact) => word[fact] !== undefined) ? word : undefined);
    onClose();
  }

  return (
    <FormDialog
      title={t("imports.attest.title", { course: names.course(course.course) })}
      action={t("imports.attest.action")}
      onSubmit={attest}
      onClose={onClose}
    >
      <p>{t("imports.attest.about")}</p>
      {asks("months") && (
        <Field
          mayBeEmpty
          label={t("imports.attest.months")}
          inputMode="numeric"
          value={months}
          validate={(text) =>
            text.trim() !== "" && monthsIn(text) === undefined
              ? t("imports.attest.notMonths", { most: MOST_MONTHS })
              : null
          }
          onChange={setMonths}
        />
      )}
      <div className="thirds">
        {asks("hours") && <HoursField value={hours} onChange={setHours} />}
        {asks("kind") && <KindField value={kind} onChange={setKind} />}
        {asks("delivery") && <DeliveryField value={delivery} onChange={setDelivery} />}
      </div>
      <Notice tone="UNKNOWN">{t("imports.attest.meaning", { name: account.name })}</Notice>
    </FormDialog>
  );
}

function monthsIn(text: string): number | undefined {
  const months = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  return months >= 1 && months <= MOST_MONTHS ? months : undefined;
}
