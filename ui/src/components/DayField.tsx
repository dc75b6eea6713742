import { parseDate } from "@internationalized/date";
import type { ReactElement } from "react";
import { DateField, DateInput, DateSegment, I18nProvider, Label } from "react-aria-components";

import { useLanguage } from "@/i18n";
import { localeOf } from "@/time/format";

interface Props {
  label: string;
  /** As in 2026-09-10. */
  value: string | undefined;
  onChange: (day: string | undefined) => void;
}

/** The browser's own date field would follow the system's language, not ours. */
export function DayField({ label, value, onChange }: Props): ReactElement {
  return (
    <I18nProvider locale={localeOf(useLanguage())}>
      <DateField
        className="field"
        shouldForceLeadingZeros
        value={value === undefined ? null : parseDate(value)}
        onChange={(day) => onChange(day?.toString())}
      >
        <Label className="label">{label}</Label>
        <DateInput className="date-input">
          {(segment) => <DateSegment segment={segment} />}
        </DateInput>
      </DateField>
    </I18nProvider>
  );
}
