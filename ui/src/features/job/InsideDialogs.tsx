import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Radios } from "@/components/Radios";
import { ChangeDialog } from "@/records/ChangeDialog";
import { useKeeper } from "@/records/job/useKeeper";
import { useDraft } from "@/session/useDraft";

import { asOption } from "./crew";
import type { JobDialogProps } from "./dialogProps";
import { stillTicked, Ticks } from "./Ticks";

/** No employee's number is so, since the register trims them. */
const STRANGER = " ";

export function FoundDialog({ job, onClose }: JobDialogProps): ReactElement {
  const { t } = useTranslation();
  const { keep } = useKeeper(job.id, job);
  const draft = useDraft(["found", job.id], { who: STRANGER, typed: "" });
  const { who, typed } = draft.value;
  const outside = job.crew
    .filter(({ employeeId }) => !job.inside.some((each) => each.employeeId === employeeId))
    .map(asOption);
  const member = outside.find(({ value }) => value === who);

  function complaint(text: string): string | null {
    const name = text.trim();
    if (name === "") return t("common.required");
    // Two people under one name would be counted as one, and leave by one exit.
    const taken = job.inside.some((each) => each.employeeId.toLowerCase() === name.toLowerCase());
    return taken ? t("job.found.taken") : null;
  }

  function record(): void {
    const { value: employeeId, label } = member ?? { value: typed.trim(), label: typed.trim() };
    keep(
      { type: "entry.record", permitId: job.id, employeeId, direction: "IN", found: true },
      label,
    );
    draft.forget();
    onClose();
  }

  return (
    <FormDialog
      draft={draft}
      title={t("job.found.title")}
      action={t("job.found.action")}
      variant="danger"
      onSubmit={record}
      onClose={onClose}
    >
      <p>{t("job.found.consequence")}</p>
      <Radios
        label={t("job.found.who")}
        options={[...outside, { value: STRANGER, label: t("job.found.stranger") }]}
        value={member?.value ?? STRANGER}
        onChange={(who) => draft.edit({ who })}
      />
      {member === undefined && (
        <Field
          autoFocus
          label={t("job.found.name")}
          hint={t("job.found.nameHint")}
          autoComplete="off"
          value={typed}
          validate={complaint}
          onChange={(typed) => draft.edit({ typed })}
        />
      )}
    </FormDialog>
  );
}

export function CountDialog({ job, onClose }: JobDialogProps): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ ticked: string[] }>(["count", job.id], { ticked: [] });
  const known = job.inside.map(({ employeeId }) => employeeId);
  const others = job.crew.filter(({ employeeId }) => !known.includes(employeeId));
  const inside = stillTicked(others, draft.value.ticked);
  const count = known.length + inside.length;
  return (
    <ChangeDialog
      draft={draft}
      title={t("job.count.title")}
      action={count === 0 ? t("job.count.nobody") : t("job.count.action", { count })}
      change={() => ({ type: "entry.count", permitId: job.id, inside })}
      onClose={onClose}
    >
      <p>{t("job.count.consequence")}</p>
      <Ticks
        label={t("job.count.who")}
        people={others}
        ticked={inside}
        onChange={(ticked) => draft.edit({ ticked })}
      />
    </ChangeDialog>
  );
}
