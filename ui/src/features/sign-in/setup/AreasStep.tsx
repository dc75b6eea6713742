import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";

import { StepForm, type Way } from "../StepForm";
import { type AreaDraft, joining, named, withAnother, without } from "./areas";

interface Props extends Way {
  value: AreaDraft[];
  progress: { isPending: boolean; error: Error | null };
  onChange: (areas: AreaDraft[]) => void;
}

export function AreasStep({ value, onChange, ...form }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <StepForm {...form} title={t("signIn.areas.title")} action={t("signIn.form.create")}>
      <p className="soft">{t("signIn.areas.about")}</p>
      <ul className="divided">
        {value.map((area, index) => (
          <AreaFields
            key={area.key}
            area={area}
            place={index + 1}
            all={value}
            onChange={onChange}
          />
        ))}
      </ul>
      <div>
        <Button onPress={() => onChange(withAnother(value))}>{t("signIn.areas.add")}</Button>
      </div>
    </StepForm>
  );
}

interface AreaProps {
  area: AreaDraft;
  place: number;
  all: AreaDraft[];
  onChange: (areas: AreaDraft[]) => void;
}

/** Each pair is asked about once, under the later of the two. */
function AreaFields({ area, place, all, onChange }: AreaProps): ReactElement {
  const { t } = useTranslation();
  const label = t("signIn.areas.numbered", { number: place });
  const earlier = named(all.slice(0, place - 1));
  const plain = (name: string): string => name.trim().toLowerCase();
  return (
    <li className="setup-area">
      <Field
        autoFocus
        mayBeEmpty={place > 1}
        label={label}
        autoComplete="off"
        value={area.name}
        validate={(name) =>
          earlier.some((other) => plain(other.name) === plain(name))
            ? t("signIn.areas.twice")
            : null
        }
        onChange={(name) => onChange(all.with(place - 1, { ...area, name }))}
      />
      {all.length > 1 && (
        <Button
          variant="link"
          aria-label={t("signIn.remove", { name: label })}
          onPress={() => onChange(without(all, area.key))}
        >
          {t("permit.remove")}
        </Button>
      )}
      {earlier.length > 0 && (
        <div
          className="row links"
          role="group"
          aria-label={t("signIn.areas.nextTo", { area: label })}
        >
          <span className="soft">{t("board.areas.adjacent")}:</span>
          {earlier.map(({ key, name }) => (
            <Checkbox
              key={key}
              checked={area.adjacent.includes(key)}
              onChange={(near) => onChange(joining(all, area.key, key, near))}
            >
              {name}
            </Checkbox>
          ))}
        </div>
      )}
    </li>
  );
}
