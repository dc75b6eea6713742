import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { ask, type SiteView } from "@/backend";
import { Field } from "@/components/Field";
import { NewPassphrase } from "@/records/accounts/NewPassphrase";
import { RecoverySheet } from "@/records/accounts/RecoverySheet";

import { StepForm } from "./StepForm";

export function Recover({ site, onBack }: { site: SiteView; onBack: () => void }): ReactElement {
  const { t } = useTranslation();
  const [code, setCode] = useState("");
  const [user, setUser] = useState("");
  const [passphrase, setPassphrase] = useState("");
  const recover = useMutation({
    mutationFn: () =>
      ask({
        type: "recover",
        tenant: site.tenant,
        code: code.trim(),
        user: user.trim(),
        passphrase,
      }),
  });

  if (recover.isSuccess) {
    return (
      <>
        <h1>{t("signIn.recover.done")}</h1>
        <p>{t("signIn.recover.spent")}</p>
        <RecoverySheet
          site={site.name}
          code={recover.data.code}
          action={t("signIn.toSignIn")}
          onKept={onBack}
        />
      </>
    );
  }
  return (
    <StepForm
      title={t("signIn.recover.title", { site: site.name })}
      action={t("accounts.reset.action")}
      progress={recover}
      onSubmit={recover.mutate}
      onBack={onBack}
    >
      <p className="soft">{t("signIn.recover.about")}</p>
      <Field
        autoFocus
        label={t("accounts.code.label")}
        autoComplete="off"
        value={code}
        onChange={setCode}
      />
      <Field label={t("signIn.user")} autoComplete="username" value={user} onChange={setUser} />
      <NewPassphrase
        label={t("accounts.newPassphrase")}
        value={passphrase}
        onChange={setPassphrase}
      />
      <p>{t("accounts.reset.consequence")}</p>
    </StepForm>
  );
}
