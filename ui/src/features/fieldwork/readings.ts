import type { GasTest, Language } from "@/backend";

export const GASES = ["o2", "lel", "h2s", "co"] as const;
export const UNITS = { o2: "%", lel: "%", h2s: "ppm", co: "ppm" } as const;

/** Undefined unless it can be read only one way: "1.000" is a thousand to a Brazilian. */
export function parseReading(typed: string, language: Language): number | undefined {
  const text = typed.trim();
  const portuguese = language === "pt-BR";
  if (portuguese && /^[1-9]\d{0,2}\.\d{3}$/.test(text)) return undefined;
  const plain = portuguese ? text.replace(",", ".") : text;
  return /^\d{1,7}(\.\d+)?$/.test(plain) ? Number(plain) : undefined;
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
