import type { Attestation, ImportOptions, ImportValue } from "@/backend";

export const DATES = ["completed", "expiry"] as const;

/** Picking another sheet clears the options that were chosen for the last one. */
export function onSheet(sheet: string): ImportOptions {
  const none = undefined;
  return {
    sheet,
    columns: none,
    courses: none,
    dates: none,
    attest: none,
    values: none,
    people: none,
  };
}

export function explaining(
  { values = {} }: ImportOptions,
  { field, written }: ImportValue,
  value: string,
): ImportOptions {
  return { values: { ...values, [field]: { ...values[field], [written]: value } } };
}

/** Sets a course's attestation, or withdraws it if given none. */
export function attesting(
  { attest = {} }: ImportOptions,
  course: string,
  word?: Attestation,
): ImportOptions {
  const others = Object.fromEntries(Object.entries(attest).filter(([each]) => each !== course));
  return { attest: word === undefined ? others : { ...others, [course]: word } };
}

/**
 * Renaming can move rows between courses, so it clears attestations: each covered the rows then
 * shown.
 */
export function renaming(options: ImportOptions, courses: Record<string, string>): ImportOptions {
  return { courses: { ...options.courses, ...courses }, attest: undefined };
}
