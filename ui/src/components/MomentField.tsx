import type { CalendarDateTime } from "@internationalized/date";
import { type ReactElement, useState } from "react";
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
import { useSession } from "@/session/SessionProvider";
import { localeOf } from "@/time/format";
import { instantOf, wallClock } from "@/time/wallClock";

import { WholeDate } from "./WholeDate";

interface Props {
  label: string;
  value: string | undefined;
  isRequired?: boolean;
  onChange: (iso: string | undefined) => void;
}

/** A day and a time on the site's clock, wherever the person typing is. */
export function MomentField({ label, value, isRequired, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const { timeZone } = useSession().site;
  // Kept as typed: a half-typed year such as 2 has an odd UTC offset, which would shift the
  // minutes.
  const [typed, setTyped] = useState<CalendarDateTime | null>(null);
  const given = value === undefined ? null : wallClock(value, timeZone);
  return (
    <I18nProvider locale={localeOf(useLanguage())}>
      <DateField
        className="field"
        granularity="minute"
        hourCycle={24}
        shouldForceLeadingZeros
        isRequired={isRequired}
        value={typed !== null && instantOf(typed, timeZone) === value ? typed : given}
        onChange={(moment) => {
          setTyped(moment);
          onChange(moment === null ? undefined : instantOf(moment, timeZone));
        }}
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
