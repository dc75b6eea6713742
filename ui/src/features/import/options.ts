import type { Attestation, ImportOptions } from "@/backend";

export const DATES = ["completed", "expiry"] as const;

/** What was said of one sheet says nothing of another. */
export function onSheet(sheet: string): ImportOptions {
  return { sheet, columns: undefined, courses: undefined, dates: undefined, attest: undefined };
}

/** With no word, the course's attestation is taken back. */
export function attesting(
  { attest = {} }: ImportOptions,
  course: string,
  word?: Attestation,
): ImportOptions {
  const others = Object.fromEntries(Object.entries(attest).filter(([each]) => each !== course));
  return { attest: word === undefined ? others : { ...others, [course]: word } };
}

/** An officer's word was for the rows that they saw, so it is asked for again once rows may have moved. */
export function renaming(options: ImportOptions, courses: Record<string, string>): ImportOptions {
  return { courses: { ...options.courses, ...courses }, attest: undefined };
}
