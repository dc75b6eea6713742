import "./described.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Field as Described } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";

import { Unreadable } from "../Unreadable";
import { Choices } from "./Choices";
import { askedFields, inSentence } from "./kinds";
import { type InputProps, OneInput } from "./OneInput";
import { applies, itemsOf, textsOf, type Values, valuesOf } from "./values";

interface Props<Held> {
  fields: Described[];
  values: Held;
  /** The name of the field that takes the focus. */
  focus?: string;
  onChange: (values: Held) => void;
}

/** Asks for described fields, with the short ones side by side. */
export function FieldInputs<Held extends Values>(props: Props<Held>): ReactElement {
  const { fields, values, focus, onChange } = props;
  const asked = fields.filter((field) => applies(field, values));
  return (
    <div className="described">
      {asked.map((field) => (
        <div key={field.name} data-holds={field.list ? "list" : field.holds}>
          <FieldInput
            field={field}
            value={values[field.name]}
            autoFocus={field.name === focus}
            onChange={(value) => onChange({ ...values, [field.name]: value })}
          />
          {values[field.name] === null && <Unreadable />}
        </div>
      ))}
    </div>
  );
}

export function FieldInput(props: InputProps): ReactElement {
  const { t } = useTranslation();
  const { field, value, onChange } = props;
  const { label, hint, holds } = field;
  const texts = textsOf(value);
  if (!field.list || holds === "other") return <OneInput {...props} />;
  if (holds === "text" && field.refers === null) {
    return (
      <Field
        multiline
        mayBeEmpty
        label={label}
        hint={hint ?? t("permit.form.onePerLine")}
        value={texts.join("\n")}
        onChange={(lines) => onChange(lines.split("\n"))}
      />
    );
  }
  return (
    <fieldset className="stack tight">
      <legend>{label}</legend>
      {hint !== null && <p className="soft small">{hint}</p>}
      {holds === "choice" ? (
        <Choices choices={field.choices} asked={field.asked} value={texts} onChange={onChange} />
      ) : (
        <Items {...props} />
      )}
    </fieldset>
  );
}

function Items({ field, value, onChange }: InputProps): ReactElement {
  const { t } = useTranslation();
  const items = itemsOf(value);
  const nested = field.holds === "records";
  // A removal remounts the rest, since a field keeps what was typed in its place.
  const [removals, setRemovals] = useState(0);

  function remove(index: number): void {
    setRemovals(removals + 1);
    onChange(items.toSpliced(index, 1));
  }

  return (
    <>
      {items.map((item, index) => {
        const label = `${field.label} ${index + 1}`;
        return (
          <div key={`${removals} ${index}`} className="removable" role="group" aria-label={label}>
            {nested ? (
              <FieldInputs
                fields={askedFields(field.fields)}
                values={valuesOf(item)}
                onChange={(next) => onChange(items.with(index, next))}
              />
            ) : (
              <OneInput
                field={{ ...field, label, hint: null, list: false, required: true }}
                value={item}
                onChange={(next) => onChange(items.with(index, next))}
              />
            )}
            <Button variant="link" onPress={() => remove(index)}>
              {t("permit.remove")}
            </Button>
          </div>
        );
      })}
      <div>
        <Button variant="link" onPress={() => onChange([...items, nested ? {} : undefined])}>
          {t("records.addTo", { list: inSentence(field.label) })}
        </Button>
      </div>
    </>
  );
}
