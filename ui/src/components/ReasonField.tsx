import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "./Field";

interface Props {
  value: string;
  onChange: (reason: string) => void;
}

export function ReasonField(props: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Field
      {...props}
      multiline
      autoFocus
      label={t("signing.reason")}
      validate={(text) => (text.trim() === "" ? t("common.required") : null)}
    />
  );
}
