import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";

import type { StepFormProps } from "./stepForm";

const MINUTES_IN = { minutes: 1, hours: 60, days: 1_440 };
const UNITS = ["minutes", "hours", "days"] as const;
/** Ten years, the most that a scenario takes. */
const LONGEST_MINUTES = 5_270_400;

export function WaitDialog({ onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const [amount, setAmount] = useState("30");
  const [unit, setUnit] = useState<(typeof UNITS)[number]>("minutes");
  const minutes = Number(amount) * MINUTES_IN[unit];
  const sound = /^\d+$/.test(amount.trim()) && minutes > 0 && minutes <= LONGEST_MINUTES;
  return (
    <FormDialog
      title={t("simulator.wait.title")}
      action={t("simulator.sandbox.add")}
      onSubmit={() => onAdd({ do: "wait", minutes })}
      onClose={onClose}
    >
      <div className="columns">
        <Field
          autoFocus
          label={t("simulator.wait.amount")}
          inputMode="numeric"
          value={amount}
          validate={() => (sound ? null : t("simulator.wait.invalid"))}
          onChange={setAmount}
        />
        <Select
          label={t("simulator.wait.unit")}
          value={unit}
          options={UNITS.map((value) => ({ value, label: t(`simulator.wait.units.${value}`) }))}
          onChange={setUnit}
        />
      </div>
    </FormDialog>
  );
}
