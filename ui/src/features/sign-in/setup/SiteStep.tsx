import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { isHandle } from "@/records/accounts/rules";

import { StepForm, type Way } from "../StepForm";
import { isWholePath, type SiteDraft, tenantOf, timeZoneOptions } from "./site";

interface Props extends Way {
  value: SiteDraft;
  taken: string[];
  onChange: (site: SiteDraft) => void;
}

export function SiteStep({ value, taken, onChange, ...way }: Props): ReactElement {
  const { t } = useTranslation();
  const [zones] = useState(timeZoneOptions);

  function tenantFault(tenant: string): string | null {
    if (!isHandle(tenant)) return t("signIn.form.notHandle");
    return taken.includes(tenant) ? t("signIn.form.tenantTaken") : null;
  }

  return (
    <StepForm {...way} title={t("signIn.setUp")} action={t("signIn.next")}>
      <Field
        autoFocus
        label={t("signIn.form.siteName")}
        value={value.name}
        onChange={(name) => onChange({ ...value, name })}
      />
      <div className="columns">
        <Field
          label={t("signIn.form.tenant")}
          hint={t("signIn.form.tenantHint")}
          value={tenantOf(value)}
          validate={tenantFault}
          onChange={(tenant) => onChange({ ...value, tenant: tenant.trim() })}
        />
        <Select
          label={t("signIn.form.timeZone")}
          hint={t("signIn.form.timeZoneHint")}
          value={value.timeZone}
          options={zones}
          onChange={(timeZone) => onChange({ ...value, timeZone })}
        />
      </div>
      <Field
        optional
        label={t("backups.setUp.folder")}
        hint={t("backups.setUp.hint")}
        autoComplete="off"
        value={value.backupFolder}
        validate={(path) =>
          path.trim() === "" || isWholePath(path) ? null : t("backups.setUp.notWhole")
        }
        onChange={(backupFolder) => onChange({ ...value, backupFolder })}
      />
    </StepForm>
  );
}
