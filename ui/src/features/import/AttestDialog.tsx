import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Attestation, ImportCourse } from "@/backend";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { FieldInputs } from "@/records/described/FieldInputs";
import { newField, useFields } from "@/records/described/kinds";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

const FACTS = ["months", "hours", "kind", "delivery"] as const;
const MOST_MONTHS = 120;

export function lacksOf({ lacks }: ImportCourse): (keyof Attestation)[] {
  return FACTS.filter((fact) => lacks.includes(fact));
}

interface Props {
  course: ImportCourse;
  label: string;
  from: Attestation | undefined;
  /** Given undefined if nothing was filled in. */
  onAttest: (word: Attestation | undefined) => void;
  onClose: () => void;
}

/** Nothing is prefilled, so that nobody attests a value only because it would pass. */
export function AttestDialog({ course, label, from = {}, onAttest, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const { account } = useSession();
  const draft = useDraft(["import", "attest", course.course], from);
  const word = draft.value;
  const months = newField({
    name: "months",
    label: t("imports.attest.months"),
    holds: "integer",
    min: 1,
    max: MOST_MONTHS,
  });
  const asked: string[] = [...lacksOf(course), ...FACTS.filter((fact) => from[fact] !== undefined)];
  const fields = [months, ...useFields("training")]
    .filter(({ name }) => asked.includes(name))
    .map((field) => ({ ...field, required: false }));

  function attest(): void {
    draft.forget();
    onAttest(FACTS.some((fact) => word[fact] !== undefined) ? word : undefined);
    onClose();
  }

  return (
    <FormDialog
      draft={draft}
      title={t("imports.attest.title", { course: label })}
      action={t("imports.attest.action")}
      onSubmit={attest}
      onClose={onClose}
    >
      <p>{t("imports.attest.about")}</p>
      <FieldInputs fields={fields} values={word} onChange={draft.edit} />
      <Notice tone="UNKNOWN">{t("imports.attest.meaning", { name: account.name })}</Notice>
    </FormDialog>
  );
}
