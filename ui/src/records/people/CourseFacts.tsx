import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Delivery, Language, TrainingKind } from "@/backend";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { useLanguage } from "@/i18n";

import { parseReading } from "../permits/readings";

const KINDS = ["INITIAL", "REFRESHER"] as const;
const DELIVERIES = ["IN_PERSON", "DISTANCE", "BLENDED"] as const;

interface Props<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

export function typedHours(hours: number | undefined, language: Language): string {
  return hours?.toLocaleString(language, { useGrouping: false, maximumFractionDigits: 20 }) ?? "";
}

/** As typed: `parseReading` makes the number. */
export function HoursField(props: Props<string>): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  return (
    <Field
      {...props}
      mayBeEmpty
      label={t("people.training.hours")}
      autoComplete="off"
      inputMode="decimal"
      validate={(text) =>
        text.trim() !== "" && parseReading(text, language) === undefined
          ? t("fieldwork.gas.notANumber")
          : null
      }
    />
  );
}

export function KindField({ value, onChange }: Props<TrainingKind | undefined>): ReactElement {
  const { t } = useTranslation();
  return (
    <Select<TrainingKind | "">
      label={t("people.training.kind")}
      value={value ?? ""}
      options={[
        { value: "", label: t("people.notStated") },
        ...KINDS.map((kind) => ({ value: kind, label: t(`people.kind.${kind}`) })),
      ]}
      onChange={(kind) => onChange(kind === "" ? undefined : kind)}
    />
  );
}

export function DeliveryField({ value, onChange }: Props<Delivery | undefined>): ReactElement {
  const { t } = useTranslation();
  return (
    <Select<Delivery | "">
      label={t("people.training.delivery")}
      value={value ?? ""}
      options={[
        { value: "", label: t("people.notStated") },
        ...DELIVERIES.map((way) => ({ value: way, label: t(`people.delivery.${way}`) })),
      ]}
      onChange={(way) => onChange(way === "" ? undefined : way)}
    />
  );
}
