import type { Language } from "@/backend";

const MARKS: Record<Language, string> = { en: ".", "pt-BR": "," };

/** Takes either decimal mark, unless it could be the language's thousands separator. */
export function parseDecimal(typed: string, language: Language): number | null {
  const text = typed.trim();
  if (!/^-?\d{1,9}([.,]\d{1,6})?$/.test(text)) return null;
  if (/^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text) && !text.includes(MARKS[language])) return null;
  return Number(text.replace(",", "."));
}

export function writeDecimal(value: number, language: Language): string {
  return String(value).replace(".", MARKS[language]);
}
