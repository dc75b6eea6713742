import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { Form } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ask, type SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { ErrorNotice } from "@/components/Notice";
import { Select } from "@/components/Select";

import { localTimeZone, shortName, timeZoneOptions } from "./site";

interface Props {
  onCreated: (site: SiteView) => Promise<void>;
  onBack: () => void;
}

export function SetUp({ onCreated, onBack }: Props): ReactElement {
  const { t } = useTranslation();
  const [zones] = useState(timeZoneOptions);
  const [siteName, setSiteName] = useState("");
  const [typedTenant, setTypedTenant] = useState<string | null>(null);
  const [timeZone, setTimeZone] = useState(localTimeZone);
  const [name, setName] = useState("");
  const [user, setUser] = useState("");
  const [passphrase, setPassphrase] = useState("");
  const tenant = typedTenant ?? shortName(siteName);

  const create = useMutation({
    mutationFn: () =>
      ask({
        type: "createSite",
        tenant: tenant.trim(),
        name: siteName.trim(),
        timeZone,
        admin: {
          user: user.trim(),
          name: name.trim(),
          roles: ["admin"],
          employeeId: null,
          passphrase,
        },
      }),
    onSuccess: onCreated,
  });

  return (
    <Form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!create.isPending) create.mutate();
      }}
    >
      <h1>{t("entry.setUp")}</h1>
      <Field label={t("entry.form.siteName")} autoFocus value={siteName} onChange={setSiteName} />
      <div className="columns">
        <Field
          label={t("entry.form.tenant")}
          hint={t("entry.form.tenantHint")}
          value={tenant}
          onChange={setTypedTenant}
        />
        <Select
          label={t("entry.form.timeZone")}
          value={timeZone}
          options={zones}
          onChange={setTimeZone}
        />
      </div>
      <div>
        <h2 className="eyebrow">{t("entry.form.admin")}</h2>
        <p className="soft small">{t("entry.form.adminHint")}</p>
      </div>
      <div className="columns">
        <Field label={t("entry.form.name")} autoComplete="name" value={name} onChange={setName} />
        <Field label={t("entry.user")} autoComplete="username" value={user} onChange={setUser} />
        <Field
          label={t("common.passphrase")}
          hint={t("entry.form.passphraseHint")}
          type="password"
          autoComplete="new-password"
          value={passphrase}
          onChange={setPassphrase}
        />
        <Field
          label={t("entry.form.repeat")}
          type="password"
          autoComplete="new-password"
          validate={(again) => (again === passphrase ? null : t("entry.form.mismatch"))}
        />
      </div>
      <ErrorNotice error={create.error} />
      <div className="row end">
        <Button isDisabled={create.isPending} onPress={onBack}>
          {t("common.back")}
        </Button>
        <Button type="submit" variant="primary" isPending={create.isPending}>
          {t("entry.form.create")}
        </Button>
      </div>
    </Form>
  );
}
