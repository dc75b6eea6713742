import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { useDraft } from "@/session/useDraft";

import type { StepFormProps } from "./stepForm";

const MINUTES_IN = { minutes: 1, hours: 60, days: 1_440 };
const UNITS = ["minutes", "hours", "days"] as const;
/** Ten years, the most that a scenario takes. */
const LONGEST_MINUTES = 5_270_400;

export function WaitDialog({ onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ amount: string; unit: (typeof UNITS)[number] }>(["sandbox", "wait"], {
    amount: "30",
    unit: "minutes",
  });
  const { amount, unit } = draft.value;
  const minutes = Number(amount) * MINUTES_IN[unit];
  const sound = /^\d+$/.test(amount.trim()) && minutes > 0 && minutes <= LONGEST_MINUTES;
  return (
    <FormDialog
      draft={draft}
      title={t("simulator.wait.title")}
      action={t("simulator.sandbox.add")}
      onSubmit={() => {
        draft.forget();
        onAdd({ do: "wait", minutes });
      }}
      onClose={onClose}
    >
      <div className="columns">
        <Field
          autoFocus
          label={t("simulator.wait.amount")}
          inputMode="numeric"
          value={amount}
          validate={() => (sound ? null : t("simulator.wait.invalid"))}
          onChange={(amount) => draft.edit({ amount })}
        />
        <Select
          label={t("simulator.wait.unit")}
          value={unit}
          options={UNITS.map((value) => ({ value, label: t(`simulator.wait.units.${value}`) }))}
          onChange={(unit) => draft.edit({ unit })}
        />
      </div>
    </FormDialog>
  );
}
