import type { Field, RecordChange } from "@/backend";

/** Undefined was never given. Null could not be read. */
export type Value = string | number | boolean | null | undefined | Value[] | Values;

export interface Values {
  [name: string]: Value;
}

export function valuesOf(value: Value): Values {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}

export function itemsOf(value: Value): Value[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: Value): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A day or a time, if it is one that can be drawn. */
export function dateOf(value: Value): string | undefined {
  const text = textOf(value) ?? "";
  return /^\d{4}-\d\d-\d\d/.test(text) && !isNaN(Date.parse(text)) ? text : undefined;
}

/** A file's records of one kind. Undefined if they could not be read. */
export function listIn(file: Values, plural: string): Values[] | undefined {
  return Array.isArray(file[plural]) ? file[plural].map(valuesOf) : undefined;
}

function isAmong(value: Value, wanted: string): boolean {
  if (Array.isArray(value)) return value.some((item) => isAmong(item, wanted));
  return typeof value !== "object" && wanted.split("|").includes(String(value));
}

/** A condition on another record is left to `within`. */
export function applies({ onlyIf }: Field, values: Values): boolean {
  return onlyIf === null || onlyIf[0].includes(".") || isAmong(values[onlyIf[0]], onlyIf[1]);
}

/** Leaves out the fields that a record's permit or equipment does not call for, unless they were given. */
export function within(fields: Field[], values: Values, around: Record<string, Values[]>): Field[] {
  return fields.filter(({ name, onlyIf }) => {
    const [record = "", field] = onlyIf?.[0].split(".") ?? [];
    if (onlyIf === null || field === undefined || values[name] !== undefined) return true;
    return (around[record] ?? []).some((other) => isAmong(other[field], onlyIf[1]));
  });
}

export function textsOf(value: Value): string[] {
  return itemsOf(value).flatMap((item) => textOf(item) ?? []);
}

/** These fields and no others, without the blanks that typing leaves. */
export function tidied(fields: Field[], values: Values): Values {
  const given = (field: Field): Value => (applies(field, values) ? values[field.name] : undefined);
  return Object.fromEntries(fields.map((field) => [field.name, tidy(field, given(field))]));
}

function tidy(field: Field, value: Value): Value {
  if (value === undefined) return field.list && field.required ? [] : undefined;
  if (value === null || field.holds === "other" || field.holds === "answers") return value;
  if (typeof value === "string") return value.trim() || undefined;
  if (typeof value !== "object") return value;
  if (!Array.isArray(value)) return tidied(field.fields, value);
  const items = value.flatMap((item) => tidy({ ...field, list: false }, item) ?? []);
  return field.holds === "text" ? [...new Set(items)] : items;
}

/** A plain kind's changes are named by the bundle, so the generated union cannot list them. */
export function plainChange(
  kind: string,
  verb: "save" | "confirm" | "withdraw",
  rest: Values,
): RecordChange {
  return { type: `${kind}.${verb}`, ...rest } as RecordChange;
}
