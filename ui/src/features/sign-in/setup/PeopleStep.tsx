import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { NewAccount } from "@/backend";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import { AccountFields, BLANK_ACCOUNT } from "@/records/accounts/AccountFields";
import { RoleNames } from "@/records/accounts/Roles";
import { Shortages } from "@/records/accounts/Shortages";

import { StepForm, type Way } from "../StepForm";

interface OwnProps extends Way {
  value: NewAccount;
  others: NewAccount[];
  onChange: (account: NewAccount) => void;
}

export function OwnStep({ value, others, onChange, ...way }: OwnProps): ReactElement {
  const { t } = useTranslation();
  return (
    <StepForm {...way} title={t("signIn.own.title")} action={t("signIn.next")}>
      <p className="soft">{t("signIn.own.about")}</p>
      <AccountFields
        offered={["officer", "approver"]}
        value={value}
        others={others}
        onChange={onChange}
      />
    </StepForm>
  );
}

interface Props extends Way {
  admin: NewAccount;
  value: NewAccount[];
  onChange: (people: NewAccount[]) => void;
}

export function PeopleStep({ admin, value, onChange, ...way }: Props): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const [adding, setAdding] = useState(BLANK_ACCOUNT);
  const everyone = [admin, ...value];
  return (
    <StepForm {...way} title={t("signIn.people.title")} action={t("signIn.next")}>
      <p className="soft">{t("signIn.people.about")}</p>
      <ul className="divided" aria-label={t("settings.accounts")}>
        {everyone.map((account) => (
          <li key={account.user} className="row spread">
            <div>
              <strong>{account.name}</strong>{" "}
              <span className="soft">
                {[account.user, account.employeeId].filter(Boolean).join(" · ")}
              </span>
              <p className="soft small">
                <RoleNames roles={account.roles} />
              </p>
            </div>
            {account !== admin && (
              <Button
                variant="link"
                aria-label={t("signIn.remove", { name: account.name })}
                onPress={() => onChange(value.filter((other) => other !== account))}
              >
                {t("permit.remove")}
              </Button>
            )}
          </li>
        ))}
      </ul>
      <div>
        <Button onPress={() => setOpen(true)}>{t("accounts.add.offer")}</Button>
      </div>
      <Shortages accounts={everyone} />
      {open && (
        <FormDialog
          title={t("accounts.add.title")}
          action={t("accounts.add.action")}
          onSubmit={() => {
            onChange([...value, adding]);
            setAdding(BLANK_ACCOUNT);
            setOpen(false);
          }}
          onClose={() => {
            setAdding({ ...adding, passphrase: "" });
            setOpen(false);
          }}
        >
          <AccountFields value={adding} others={everyone} onChange={setAdding} />
        </FormDialog>
      )}
    </StepForm>
  );
}
