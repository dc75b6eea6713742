import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Absence } from "@/backend";
import { Button } from "@/components/Button";
import { DayField } from "@/components/DayField";
import { Radios } from "@/components/Radios";

const CAUSES = ["sick", "other"] as const;

interface Props {
  value: Absence[];
  onChange: (absences: Absence[]) => void;
}

export function AbsenceFields({ value, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <fieldset className="stack tight">
      <legend>{t("people.absence.title")}</legend>
      <p className="soft small">{t("people.absence.hint")}</p>
      <ul className="divided">
        {value.map((absence, index) => (
          <li key={index}>
            <OneAbsence
              label={t("people.absence.numbered", { number: index + 1 })}
              absence={absence}
              onChange={(next) => onChange(value.with(index, next))}
              onRemove={() => onChange(value.toSpliced(index, 1))}
            />
          </li>
        ))}
      </ul>
      <div>
        <Button variant="link" onPress={() => onChange([...value, {}])}>
          {t("people.absence.add")}
        </Button>
      </div>
    </fieldset>
  );
}

interface OneProps {
  label: string;
  absence: Absence;
  onChange: (absence: Absence) => void;
  onRemove: () => void;
}

/** The cause has no default, since it decides whether a return-to-work exam is needed. */
function OneAbsence({ label, absence, onChange, onRemove }: OneProps): ReactElement {
  const { t } = useTranslation();
  const cause = absence.sick === true ? "sick" : "other";
  return (
    <div className="stack tight" role="group" aria-label={label}>
      <div className="columns">
        {(["from", "to"] as const).map((end) => (
          <DayField
            key={end}
            isRequired
            label={t(`people.absence.${end}`)}
            value={absence[end]}
            onChange={(day) => onChange({ ...absence, [end]: day })}
          />
        ))}
      </div>
      <div className="row spread side-by-side">
        <Radios
          label={t("people.absence.cause")}
          options={CAUSES.map((value) => ({ value, label: t(`people.absence.${value}`) }))}
          value={absence.sick === undefined ? undefined : cause}
          onChange={(picked) => onChange({ ...absence, sick: picked === "sick" })}
        />
        <Button variant="link" onPress={onRemove}>
          {t("permit.remove")}
        </Button>
      </div>
    </div>
  );
}
