import { parseDate } from "@internationalized/date";
import type { ReactElement } from "react";
import {
  DateField,
  DateInput,
  DateSegment,
  FieldError,
  I18nProvider,
  Label,
} from "react-aria-components";
import { useTranslation } from "react-i18next";

import { useLanguage } from "@/i18n";
import { localeOf } from "@/time/format";

import { WholeDate } from "./WholeDate";

interface Props {
  label: string;
  /** As in 2026-09-10. */
  value: string | undefined;
  isRequired?: boolean;
  autoFocus?: boolean;
  onChange: (day: string | undefined) => void;
}

/** The browser's own date field would follow the system's language, not ours. */
export function DayField({ label, value, onChange, ...props }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <I18nProvider locale={localeOf(useLanguage())}>
      <DateField
        {...props}
        className="field"
        shouldForceLeadingZeros
        value={value === undefined ? null : parseDate(value)}
        onChange={(day) => onChange(day?.toString())}
      >
        <Label className="label">{label}</Label>
        <DateInput className="date-input">
          {(segment) => <DateSegment segment={segment} />}
        </DateInput>
        <FieldError>{t("common.required")}</FieldError>
        <WholeDate />
      </DateField>
    </I18nProvider>
  );
}
