import type { DateOrder, Language } from "@/backend";

export interface Format {
  /** The locale whose order of day and month is the bundle's. */
  dateLocale: string;
  /** The time alone if it is today at the site, and otherwise with its date. */
  moment: (iso: string, nowMs: number) => string;
  time: (iso: string) => string;
  /** Formats a day with no time, given as 2026-09-10. */
  day: (day: string) => string;
  /** With its weekday, and the month spelled out. */
  longDay: (day: string) => string;
  /** The month and year of a day. */
  month: (day: string) => string;
  dateTime: (iso: string) => string;
  /** To the second, for the record. */
  exact: (iso: string) => string;
  period: (from: string, to: string) => string;
  number: (value: number) => string;
  /** As in 20.9% and 5 ppm. */
  measure: (value: number, unit: string | null) => string;
  duration: (ms: number) => string;
  mean: (value: number) => string;
  /** Formats a fraction. It never rounds to 0% or 100%. */
  percent: (share: number) => string;
  /** Formats millionths of the site's currency, with no symbol. */
  money: (micros: number) => string;
}

// English spells the month, because 03/04 is read both ways.
const STYLES: Record<Language, { locale: string; date: Intl.DateTimeFormatOptions }> = {
  en: { locale: "en-GB", date: { day: "numeric", month: "short", year: "numeric" } },
  "pt-BR": { locale: "pt-BR", date: { day: "2-digit", month: "2-digit", year: "numeric" } },
};

/** Dates follow the language, in the bundle's order. Times are the site's, wherever the reader is. */
export function createFormat(
  language: Language,
  timeZone: string,
  order: DateOrder = "dayFirst",
): Format {
  const style = STYLES[language];
  const dateLocale = order === "monthFirst" ? "en-US" : style.locale;
  const formatter = (options: Intl.DateTimeFormatOptions): ((at: string | number) => string) => {
    const format = new Intl.DateTimeFormat(dateLocale, { ...options, timeZone });
    return (at) => format.format(new Date(at));
  };
  const date = formatter(style.date);
  const time = formatter({ timeStyle: "short", hourCycle: "h23" });
  const seconds = formatter({ timeStyle: "medium", hourCycle: "h23" });
  const days = new Intl.DateTimeFormat(dateLocale, { ...style.date, timeZone: "UTC" });
  const dateTime = (iso: string): string => `${date(iso)} ${time(iso)}`;

  // A reading is never rounded: 19.49 must not look like 19.5.
  const unrounded = new Intl.NumberFormat(style.locale, { maximumFractionDigits: 20 });
  const tenths = new Intl.NumberFormat(style.locale, { maximumFractionDigits: 1 });
  const percent = new Intl.NumberFormat(style.locale, {
    style: "percent",
    maximumFractionDigits: 1,
  });
  const hundredths = new Intl.NumberFormat(style.locale, { maximumFractionDigits: 2 });
  const money = new Intl.NumberFormat(style.locale, {
    minimumFractionDigits: 2,
    maximumFractionDigits: 6,
  });

  return {
    dateLocale,
    time,
    day: (day) => days.format(new Date(day)),
    longDay: (day) =>
      new Date(day).toLocaleDateString(language === "en" ? dateLocale : language, {
        dateStyle: "full",
        timeZone: "UTC",
      }),
    month: (day) =>
      new Date(day).toLocaleDateString(style.locale, {
        month: "long",
        year: "numeric",
        timeZone: "UTC",
      }),
    dateTime,
    moment: (iso, nowMs) => (date(iso) === date(nowMs) ? time(iso) : dateTime(iso)),
    exact: (iso) => `${date(iso)} ${seconds(iso)}`,
    period: (from, to) =>
      date(from) === date(to)
        ? `${dateTime(from)}–${time(to)}`
        : `${dateTime(from)} – ${dateTime(to)}`,
    number: (value) => unrounded.format(value),
    measure: (value, unit) => [unrounded.format(value), unit].join(unit === "%" ? "" : " ").trim(),
    mean: (value) => hundredths.format(value),
    percent: (share) => {
      if (share > 0 && share < 0.001) return `< ${percent.format(0.001)}`;
      if (share > 0.999 && share < 1) return `> ${percent.format(0.999)}`;
      return percent.format(share);
    },
    money: (micros) => money.format(micros / 1_000_000),
    duration: (ms) => {
      if (ms < 1_000) return `${Math.round(ms)} ms`;
      if (ms < 60_000) return `${tenths.format(ms / 1_000)} s`;
      return `${Math.round(ms / 60_000)} min`;
    },
  };
}
