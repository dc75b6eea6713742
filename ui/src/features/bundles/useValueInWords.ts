import { useTranslation } from "react-i18next";

import type { JsonValue } from "@/backend";
import { labelOf, useWorks } from "@/records/described/kinds";
import { useFormat } from "@/time/useFormat";

import { ANY_WORK, isDay, isPairs } from "./settings";

/** A setting's value, as a person would read it. */
export function useValueInWords(): (value: JsonValue | undefined) => string {
  const { t } = useTranslation();
  const format = useFormat();
  const works = useWorks();
  const work = (kind: string): string =>
    kind === ANY_WORK ? t("bundles.settings.clash.any") : labelOf(works, kind);
  return (value) => {
    if (value === undefined) return t("bundles.settings.absent");
    if (typeof value === "number") return format.number(value);
    if (typeof value === "boolean") return t(value ? "compare.side.yes" : "compare.side.no");
    if (typeof value === "string" && isDay(value)) return format.day(value);
    if (typeof value === "string") return work(value);
    if (isPairs(value)) return value.map((pair) => pair.map(work).join(" × ")).join("; ");
    return JSON.stringify(value);
  };
}
