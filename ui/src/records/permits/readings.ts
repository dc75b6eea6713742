import type { GasTest, Language } from "@/backend";
import { parseDecimal } from "@/components/decimal";

export const GASES = ["o2", "lel", "h2s", "co"] as const;
export const UNITS = { o2: "%", lel: "%", h2s: "ppm", co: "ppm" } as const;

/**
 * Undefined unless it can be read only one way: "1.000" is a thousand to a Brazilian. Either mark
 * will do, since a phone's keypad has only that of its own region, whatever our language is.
 */
export function parseReading(typed: string, language: Language): number | undefined {
  return typed.includes("-") ? undefined : (parseDecimal(typed, language) ?? undefined);
}

/** The point that has gone longest without a test. `tests` are newest first. */
export function pointDue(points: string[], tests: GasTest[]): string | undefined {
  const standing = tests.filter(({ voidedBecause }) => voidedBecause === undefined);
  const age = (point: string): number => {
    const index = standing.findIndex((test) => test.point === point);
    return index < 0 ? standing.length : index;
  };
  return [...points].sort((a, b) => age(b) - age(a))[0];
}
