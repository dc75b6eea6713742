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
        hint={t("signIn.form.passphraseHint")}
        type="password"
        autoComplete="new-password"
        validate={(typed) => (typed.length < SHORTEST_PASSPHRASE ? t("signIn.form.short") : null)}
      />
      <Field
        label={t("signIn.form.repeat")}
        type="password"
        autoComplete="new-password"
        validate={(again) => (again === props.value ? null : t("signIn.form.mismatch"))}
      />
    </div>
  );
}
