import type { JsonValue } from "@/backend";

import type { Fields } from "../scenario";

/** A field as it is typed. Text is taken as it stands, and anything else is JSON. */
export interface Typed {
  name: string;
  text: string;
  json: boolean;
}

export function typedFields(record: Fields): Typed[] {
  return Object.entries(record).map(([name, value]) =>
    typeof value === "string"
      ? { name, text: value, json: false }
      : { name, text: JSON.stringify(value), json: true },
  );
}

/** Undefined if it is not JSON. */
export function parsed(text: string): JsonValue | undefined {
  try {
    return JSON.parse(text) as JsonValue;
  } catch {
    return undefined;
  }
}

/** A field that was emptied is missing. One that was empty all along stays. */
export function recordOf(fields: Typed[], original: Fields): Fields {
  const kept = fields.filter(
    ({ name, text }) => name !== "" && (text !== "" || original[name] === ""),
  );
  return Object.fromEntries(
    kept.map(({ name, text, json }) => {
      const value = json ? parsed(text) : undefined;
      return [name, value === undefined ? text : value];
    }),
  );
}
