import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";

import { SHORTEST_PASSPHRASE } from "./rules";

interface Props {
  label: string;
  autoFocus?: boolean;
  value: string;
  onChange: (passphrase: string) => void;
}

export function NewPassphrase(props: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="columns">
      <Field
        {...props}
        hint={t("entry.form.passphraseHint")}
        type="password"
        autoComplete="new-password"
        validate={(typed) => (typed.length < SHORTEST_PASSPHRASE ? t("entry.form.short") : null)}
      />
      <Field
        label={t("entry.form.repeat")}
        type="password"
        autoComplete="new-password"
        validate={(again) => (again === props.value ? null : t("entry.form.mismatch"))}
      />
    </div>
  );
}
