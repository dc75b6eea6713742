import { type ReactElement, use, useState } from "react";
import { DateFieldStateContext } from "react-aria-components";
import { useTranslation } from "react-i18next";

const EARLIEST_YEAR = 1900;

/**
 * Goes inside a date field, and keeps its form from being sent while the date is half typed. React
 * Aria would send the value from before, or none, and takes "26" for the year 26.
 */
export function WholeDate(): ReactElement | null {
  const { t } = useTranslation();
  const state = use(DateFieldStateContext);
  const [refused, setRefused] = useState(false);
  const parts = state?.segments.filter(({ isEditable }) => isEditable) ?? [];
  const blanks = parts.filter(({ isPlaceholder }) => isPlaceholder).length;
  const whole = blanks === 0 && (state?.value?.year ?? 0) >= EARLIEST_YEAR;
  if (whole || blanks === parts.length) return null;
  return (
    <>
      <input
        hidden
        required
        onInvalid={(event) => {
          event.preventDefault();
          setRefused(true);
        }}
      />
      {refused && (
        <span slot="errorMessage" role="alert">
          {t("common.wholeDate")}
        </span>
      )}
    </>
  );
}
