import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { DayField } from "@/components/DayField";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { Stepper } from "@/components/Stepper";
import { useFormat } from "@/time/useFormat";

import { isMonthOf, monthOf, type Period } from "./period";

interface Props {
  period: Period;
  today: string;
  onChange: (period: Period) => void;
}

export function PeriodBar({ period, today, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const [choosing, setChoosing] = useState(false);
  const { from, to } = period;
  return (
    <div className="row spread">
      <Stepper
        title={
          isMonthOf(from, period) ? format.month(from) : `${format.day(from)} – ${format.day(to)}`
        }
        previous={t("figures.previous")}
        next={t("figures.next")}
        onStep={(months) => onChange(monthOf(months < 0 ? from : to, months))}
      >
        {!isMonthOf(today, period) && (
          <Button variant="link" onPress={() => onChange(monthOf(today))}>
            {t("figures.thisMonth")}
          </Button>
        )}
      </Stepper>
      <Button onPress={() => setChoosing(true)}>{t("figures.period.offer")}</Button>
      {choosing && (
        <PeriodDialog period={period} onChange={onChange} onClose={() => setChoosing(false)} />
      )}
    </div>
  );
}

function PeriodDialog(props: Omit<Props, "today"> & { onClose: () => void }): ReactElement {
  const { period, onChange, onClose } = props;
  const { t } = useTranslation();
  const [{ from, to }, setTyped] = useState<Partial<Period>>(period);
  // Told only on sending, since a year passes through the past while it is typed.
  const [backwards, setBackwards] = useState(false);

  function type(change: Partial<Period>): void {
    setTyped({ from, to, ...change });
    setBackwards(false);
  }

  function submit(): void {
    if (from === undefined || to === undefined) return;
    setBackwards(to < from);
    if (to < from) return;
    onChange({ from, to });
    onClose();
  }

  return (
    <FormDialog
      title={t("figures.period.title")}
      action={t("figures.period.action")}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="columns">
        <DayField
          label={t("figures.period.from")}
          isRequired
          autoFocus
          value={from}
          onChange={(day) => type({ from: day })}
        />
        <DayField
          label={t("figures.period.to")}
          isRequired
          value={to}
          onChange={(day) => type({ to: day })}
        />
      </div>
      {backwards && (
        <Notice tone="FAILED" role="alert">
          {t("figures.period.backwards")}
        </Notice>
      )}
    </FormDialog>
  );
}
