import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { useLanguage } from "@/i18n";

import { parseDecimal, writeDecimal } from "./decimal";
import { Field } from "./Field";

interface Props {
  label: string;
  hint?: string;
  initial: number;
  least?: number;
  /** Called only with a number. While the text is not one, the form cannot be sent. */
  onChange: (value: number) => void;
}

export function DecimalField({ initial, least, onChange, ...props }: Props): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  const [text, setText] = useState(() => writeDecimal(initial, language));

  function complaint(typed: string): string | null {
    const value = parseDecimal(typed, language);
    if (value === null) return t("common.number");
    return least !== undefined && value < least ? t("common.atLeast", { least }) : null;
  }

  return (
    <Field
      {...props}
      inputMode="decimal"
      value={text}
      validate={complaint}
      onChange={(typed) => {
        setText(typed);
        const value = parseDecimal(typed, language);
        if (value !== null) onChange(value);
      }}
    />
  );
}
