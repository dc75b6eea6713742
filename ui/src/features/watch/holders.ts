import type { Person } from "@/backend";

/** Whose account each warning is about. The two lists are in the same order, and it names them. */
export function holdersOf(warnings: string[], unconfirmed: Person[]): (Person | undefined)[] {
  const left = [...unconfirmed];
  return warnings.map((warning) =>
    left[0] !== undefined && warning.includes(left[0].name) ? left.shift() : undefined,
  );
}
