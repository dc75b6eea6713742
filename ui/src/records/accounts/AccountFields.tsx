import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { NewAccount } from "@/backend";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";

import { NewPassphrase } from "./NewPassphrase";
import { RoleFields } from "./Roles";
import { type Holder, isHandle, needsNumber, type ROLES, sameNumber } from "./rules";

export const BLANK_ACCOUNT: NewAccount = {
  user: "",
  name: "",
  roles: ["officer", "approver"],
  employeeId: null,
  passphrase: "",
};

interface Props {
  value: NewAccount;
  others: Holder[];
  offered?: readonly (typeof ROLES)[number][];
  onChange: (account: NewAccount) => void;
}

export function AccountFields({ value, others, offered, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const edit = (fields: Partial<NewAccount>): void => onChange({ ...value, ...fields });

  function userFault(user: string): string | null {
    if (!isHandle(user)) return t("signIn.form.notHandle");
    return others.some((other) => other.user === user) ? t("accounts.userTaken") : null;
  }

  function numberFault(id: string): string | null {
    const holder = others.find(
      ({ employeeId }) => employeeId !== null && sameNumber(employeeId, id),
    );
    return holder === undefined ? null : t("accounts.numberTaken", { name: holder.name });
  }

  return (
    <>
      <div className="columns">
        <Field
          autoFocus
          label={t("signIn.form.name")}
          autoComplete="off"
          value={value.name}
          validate={(name) => (name.trim() === "" ? t("common.required") : null)}
          onChange={(name) => edit({ name })}
        />
        <Field
          label={t("signIn.user")}
          autoComplete="off"
          value={value.user}
          validate={userFault}
          onChange={(user) => edit({ user: user.trim() })}
        />
      </div>
      <Field
        optional={!needsNumber(value.roles)}
        label={t("people.person.number")}
        hint={t("accounts.numberHint")}
        autoComplete="off"
        value={value.employeeId ?? ""}
        validate={numberFault}
        onChange={(id) => edit({ employeeId: id.trim() === "" ? null : id.trim() })}
      />
      <RoleFields offered={offered} value={value.roles} onChange={(roles) => edit({ roles })} />
      <Notice tone="NORMAL">{t("accounts.holderTypes")}</Notice>
      <NewPassphrase
        label={t("common.passphrase")}
        value={value.passphrase}
        onChange={(passphrase) => edit({ passphrase })}
      />
    </>
  );
}
