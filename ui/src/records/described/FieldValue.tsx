import { Fragment, type ReactElement, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Field, PermitFile } from "@/backend";
import { Fact } from "@/components/Facts";
import { Status, VERDICT_LOOKS } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

import { Unreadable } from "../Unreadable";
import { labelOf } from "./kinds";
import { dateOf, type Value, type Values } from "./values";

interface Naming {
  /** Of people and areas, by id. */
  names?: PermitFile["names"];
}

/** A value as a person reads it. One that is required and absent is never shown as a blank. */
export function FieldValue(props: Naming & { field: Field; value: Value }): ReactNode {
  const { field, value, names = {} } = props;
  const { t } = useTranslation();
  const format = useFormat();
  const { holds, unit, choices, adverse } = field;
  if (value === null || (value === undefined && field.required)) return <Unreadable />;
  if (value === undefined || (Array.isArray(value) && value.length === 0)) return "–";
  if (holds === "other" || holds === "answers") return <code>{JSON.stringify(value)}</code>;
  if (typeof value === "boolean") return t(value ? "records.yes" : "records.no");
  if (typeof value === "number") return format.measure(value, unit);
  if (Array.isArray(value)) {
    return value.map((item, index) => (
      <Fragment key={index}>
        {index > 0 && (holds === "records" ? <br /> : ", ")}
        <FieldValue {...props} value={item} />
      </Fragment>
    ));
  }
  if (typeof value === "object") return <InOneLine {...props} values={value} />;
  if (holds === "person" || field.refers === "areas") return names[value] ?? value;
  if (holds === "day" || holds === "instant") {
    if (dateOf(value) === undefined) return <Unreadable />;
    return holds === "day" ? format.day(value) : format.dateTime(value);
  }
  const label = labelOf(choices, value);
  if (adverse.length === 0) return label;
  const known = choices.some((choice) => choice.value === value);
  const verdict = adverse.includes(value) ? "FAIL" : known ? "PASS" : "UNKNOWN";
  return <Status {...VERDICT_LOOKS[verdict]}>{label}</Status>;
}

/** A record inside another. A yes is told by its label, and a no is left unsaid. */
function InOneLine({ field, values, names }: Naming & { field: Field; values: Values }): ReactNode {
  return field.fields
    .filter(({ name, required }) => values[name] !== false && (required || name in values))
    .map((inner, index) => (
      <Fragment key={inner.name}>
        {index > 0 && (inner.notBefore === null ? " · " : " – ")}
        {values[inner.name] === true ? (
          inner.label
        ) : (
          <FieldValue field={inner} value={values[inner.name]} names={names} />
        )}
      </Fragment>
    ));
}

/** Goes inside `Facts`. An optional field with no value is left out. */
export function FieldFacts(props: Naming & { fields: Field[]; values: Values }): ReactElement[] {
  const { fields, values, names } = props;
  return fields
    .filter(({ name, required }) => required || name in values)
    .map((field) => (
      <Fact key={field.name} label={field.label}>
        <FieldValue field={field} value={values[field.name]} names={names} />
      </Fact>
    ));
}
