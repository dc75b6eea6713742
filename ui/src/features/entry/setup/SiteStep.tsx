import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { isHandle } from "@/features/settings/accounts/rules";

import { EntryForm, type Way } from "../EntryForm";
import { type SiteDraft, tenantOf, timeZoneOptions } from "./site";

interface Props extends Way {
  value: SiteDraft;
  taken: string[];
  onChange: (site: SiteDraft) => void;
}

export function SiteStep({ value, taken, onChange, ...way }: Props): ReactElement {
  const { t } = useTranslation();
  const [zones] = useState(timeZoneOptions);

  function tenantFault(tenant: string): string | null {
    if (!isHandle(tenant)) return t("entry.form.notHandle");
    return taken.includes(tenant) ? t("entry.form.tenantTaken") : null;
  }

  return (
    <EntryForm {...way} title={t("entry.setUp")} action={t("entry.next")}>
      <Field
        autoFocus
        label={t("entry.form.siteName")}
        value={value.name}
        onChange={(name) => onChange({ ...value, name })}
      />
      <div className="columns">
        <Field
          label={t("entry.form.tenant")}
          hint={t("entry.form.tenantHint")}
          value={tenantOf(value)}
          validate={tenantFault}
          onChange={(tenant) => onChange({ ...value, tenant: tenant.trim() })}
        />
        <Select
          label={t("entry.form.timeZone")}
          hint={t("entry.form.timeZoneHint")}
          value={value.timeZone}
          options={zones}
          onChange={(timeZone) => onChange({ ...value, timeZone })}
        />
      </div>
    </EntryForm>
  );
}
