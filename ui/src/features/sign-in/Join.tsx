import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { ask } from "@/backend";
import { Field } from "@/components/Field";

import { StepForm } from "./StepForm";

export function Join(props: { onJoined: () => void; onBack: () => void }): ReactElement {
  const { t } = useTranslation();
  const [url, setUrl] = useState("");
  const [fingerprint, setFingerprint] = useState("");
  const join = useMutation({
    mutationFn: () =>
      ask({ type: "join", url: url.trim(), fingerprint: fingerprint.trim() || null }),
    onSuccess: props.onJoined,
  });
  return (
    <StepForm
      title={t("link.join.title")}
      action={t("link.join.action")}
      progress={join}
      onSubmit={join.mutate}
      onBack={props.onBack}
    >
      <p className="soft">{t("link.join.about")}</p>
      <Field
        autoFocus
        label={t("link.join.address")}
        hint={t("link.join.addressHint")}
        inputMode="url"
        autoComplete="off"
        value={url}
        onChange={setUrl}
      />
      <Field
        optional
        code
        label={t("sharing.fingerprint")}
        hint={t("link.join.fingerprintHint")}
        autoComplete="off"
        value={fingerprint}
        onChange={setFingerprint}
      />
    </StepForm>
  );
}
