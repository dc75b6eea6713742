import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Select } from "./Select";

interface Props<Value extends string> {
  label: string;
  value: Value | undefined;
  options: { value: Value; label: string }[];
  onChange: (value: Value | undefined) => void;
}

export function ChoiceFilter<Value extends string>(props: Props<Value>): ReactElement {
  const { label, value, options, onChange } = props;
  const { t } = useTranslation();
  // A value from the URL filters even if it is not among the options, so it must be shown.
  const unlisted =
    value === undefined || options.some((option) => option.value === value)
      ? []
      : [{ value, label: value }];
  return (
    <Select<Value | "">
      label={label}
      value={value ?? ""}
      options={[{ value: "", label: t("history.filter.any") }, ...unlisted, ...options]}
      onChange={(picked) => onChange(picked === "" ? undefined : picked)}
    />
  );
}
