import { type ReactElement, use, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Field as Described } from "@/backend";
import { DayField } from "@/components/DayField";
import { DecimalField } from "@/components/DecimalField";
import { Fact, Facts } from "@/components/Facts";
import { Field } from "@/components/Field";
import { MomentField } from "@/components/MomentField";
import { Radios } from "@/components/Radios";
import { Select } from "@/components/Select";

import { KnownNames, PersonPicker, picked } from "../people/PersonPicker";
import { useAreas } from "../queries";
import { FieldValue } from "./FieldValue";
import { including, useThingKind } from "./kinds";
import { ThingPicker } from "./ThingPicker";
import { dateOf, textOf, type Value } from "./values";

const MOST_RADIOS = 4;
/** No course is named so, since the register trims their names. */
const ANOTHER = " ";

export interface InputProps {
  field: Described;
  value: Value;
  autoFocus?: boolean;
  onChange: (value: Value) => void;
}

/** Asks for one value. Nothing is ever chosen for the person: a default could clear someone. */
export function OneInput(props: InputProps): ReactElement {
  const { t } = useTranslation();
  const { field, value, autoFocus, onChange } = props;
  const { holds, required, unit } = field;
  const thingKind = useThingKind(field);
  const label = unit === null ? field.label : `${field.label} (${unit})`;
  const common = { label, hint: field.hint ?? undefined, autoFocus, onChange };
  if (field.refers === "areas") return <AreaInput {...props} />;
  if (thingKind !== undefined) {
    return (
      <ThingPicker
        {...common}
        listsAtOnce
        kind={thingKind}
        mayBeEmpty={!required}
        value={textOf(value)}
        onChange={(tag) => onChange(tag)}
      />
    );
  }
  switch (holds) {
    case "text":
    case "longText":
    case "cpf":
      return (
        <Field
          {...common}
          // One that is asked for only at times is there because a rule may need it.
          optional={!required && field.onlyIf === null}
          mayBeEmpty={!required}
          multiline={holds === "longText"}
          autoComplete="off"
          value={textOf(value) ?? ""}
        />
      );
    case "number":
    case "integer":
      return (
        <DecimalField
          {...common}
          mayBeEmpty={!required}
          whole={holds === "integer"}
          least={field.min ?? (field.gas === null ? undefined : 0)}
          most={field.max ?? undefined}
          initial={typeof value === "number" ? value : undefined}
          onNoNumber={() => onChange(undefined)}
        />
      );
    case "day":
      return <DayField {...common} isRequired={required} value={dateOf(value)} />;
    case "instant":
      return <MomentField {...common} isRequired={required} value={dateOf(value)} />;
    case "yesNo":
      return (
        <ChoiceInput
          field={{
            ...field,
            choices: [true, false].map((it) => ({
              value: String(it),
              label: t(it ? "records.yes" : "records.no"),
            })),
          }}
          value={typeof value === "boolean" ? String(value) : undefined}
          onChange={(answer) => onChange(answer === undefined ? undefined : answer === "true")}
        />
      );
    case "choice":
      return <ChoiceInput {...props} />;
    case "course":
      return <CourseInput {...props} />;
    case "person":
      return <PersonInput {...props} />;
    case "records":
    case "answers":
    case "other":
      return (
        <Facts>
          <Fact label={label}>
            <FieldValue field={field} value={value} />
          </Fact>
        </Facts>
      );
  }
}

function ChoiceInput({ field, value, onChange }: InputProps): ReactElement {
  const { t } = useTranslation();
  const { label, required } = field;
  const chosen = textOf(value);
  const options = chosen === undefined ? field.choices : including(field.choices, chosen);
  const common = { label, hint: field.hint ?? undefined };
  if (required && options.length <= MOST_RADIOS && field.holds !== "course") {
    return <Radios {...common} options={options} value={chosen} onChange={onChange} />;
  }
  return (
    <Select
      {...common}
      required={required}
      value={chosen ?? ""}
      options={[
        { value: "", label: t(required ? "permit.choose" : "records.notStated") },
        ...options,
      ]}
      onChange={(next) => onChange(next || undefined)}
    />
  );
}

function AreaInput({ field, ...props }: InputProps): ReactElement {
  const choices = (useAreas().data ?? []).map(({ id = "", name = id }) => ({
    value: id,
    label: name,
  }));
  return <ChoiceInput {...props} field={{ ...field, choices }} />;
}

function CourseInput({ field, value, onChange }: InputProps): ReactElement {
  const { t } = useTranslation();
  const [another, setAnother] = useState(
    typeof value === "string" && !field.choices.some((choice) => choice.value === value),
  );
  const choices = [...field.choices, { value: ANOTHER, label: t("records.anotherCourse") }];
  return (
    <div className="stack">
      <ChoiceInput
        field={{ ...field, choices }}
        value={another ? ANOTHER : value}
        onChange={(next) => {
          setAnother(next === ANOTHER);
          onChange(next === ANOTHER ? undefined : next);
        }}
      />
      {another && (
        <Field label={t("records.courseName")} value={textOf(value) ?? ""} onChange={onChange} />
      )}
    </div>
  );
}

function PersonInput({ field, value, onChange }: InputProps): ReactElement {
  const [person, setPerson] = useState(picked(textOf(value), use(KnownNames)));
  return (
    <PersonPicker
      label={field.label}
      hint={field.hint ?? undefined}
      mayBeEmpty={!field.required}
      value={person}
      onChange={(next) => {
        setPerson(next);
        onChange(next?.id);
      }}
    />
  );
}
