import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useAnswer } from "@/session/useAnswer";

import { PersonPicker } from "../people/PersonPicker";

interface Props {
  label: string;
  value: string | undefined;
  onChange: (id: string | undefined) => void;
}

/** Anyone on file, picked by name, number and employer, whether or not a check has named them. */
export function PersonFilter({ label, value: id, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const found = useAnswer({ type: "findPeople", search: id ?? "" }, { enabled: id !== undefined });
  const name = found.data?.find((person) => person.id === id)?.name;
  return (
    <div className="person-filter">
      <PersonPicker
        mayBeEmpty
        label={label}
        hint={t("history.filter.personHint")}
        value={id === undefined ? undefined : { id, name: name ?? id }}
        onChange={(person) => onChange(person?.id)}
      />
    </div>
  );
}
