import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Work } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { toggled } from "@/components/toggled";

interface Props {
  label: string;
  /** The kinds of work that a rule asks about. Any other that the record holds is offered too. */
  asked: Work[];
  value: Work[] | undefined;
  onChange: (works: Work[]) => void;
}

export function WorkFields({ label, asked, value = [], onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const [offered] = useState([...new Set([...asked, ...value])]);
  return (
    <fieldset>
      <legend>{label}</legend>
      <div className="row links">
        {offered.map((work) => (
          <Checkbox
            key={work}
            checked={value.includes(work)}
            onChange={(on) => onChange(toggled(value, work, on))}
          >
            {t(`permit.work.${work}`)}
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}
