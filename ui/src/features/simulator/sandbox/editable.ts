import type { Field, Holds, JsonValue } from "@/backend";
import { named, newField } from "@/records/described/kinds";

import { type Fields, fieldsOf } from "../scenario";
import { recordLabel } from "./describe";

/** A kind's described fields, and whatever else its records hold, by its raw name. */
export function editableFields(site: Fields, plural: string, described: Field[]): Field[] {
  const records = Object.values(fieldsOf(site[plural])).map(fieldsOf);
  const held = new Map(records.flatMap((record) => Object.entries(record)));
  const others = [...held]
    .filter(([name]) => named(described, name) === undefined)
    .map(([name, value]) =>
      newField({ name, label: name, holds: holdsOf(value), list: Array.isArray(value) }),
    );
  return [...described.filter(({ name }) => name !== "id"), ...others].map((field) =>
    loosened(field, site),
  );
}

/** The people of the copy whom a record names, in any field. */
export function peopleIn(value: JsonValue | undefined, site: Fields): string[] {
  if (typeof value === "string")
    return Object.hasOwn(fieldsOf(site.employees), value) ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return [...new Set(Object.values(value).flatMap((inner) => peopleIn(inner, site)))];
}

function holdsOf(value: JsonValue): Holds {
  if ([value].flat().every((item) => typeof item === "string")) return "text";
  if (typeof value === "number") return "number";
  return typeof value === "boolean" ? "yesNo" : "other";
}

/** In a copy, anything may be missing or impossible, and the people are the copy's own. */
function loosened(field: Field, site: Fields): Field {
  const fields = field.fields.map((inner) => loosened(inner, site));
  const loose = {
    ...field,
    fields,
    required: false,
    min: null,
    max: null,
    gas: null,
    onlyIf: null,
    refers: null,
    asked: [],
  };
  if (field.holds === "answers") return { ...loose, holds: "other" };
  if (field.holds !== "person") return loose;
  const choices = Object.keys(fieldsOf(site.employees)).map((value) => ({
    value,
    label: recordLabel(site, "employees", value),
  }));
  return { ...loose, holds: "choice", choices };
}
