import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AccountView } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { Table } from "@/components/Table";
import { RoleNames } from "@/records/accounts/Roles";
import { Shortages } from "@/records/accounts/Shortages";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

import {
  AddAccount,
  ChangeRoles,
  LinkAccount,
  NewRecoveryCode,
  ResetAccount,
  SwitchAccount,
} from "./AccountDialogs";
import { EndSignIns } from "./EndSignIns";

const DIALOGS = {
  roles: ChangeRoles,
  link: LinkAccount,
  reset: ResetAccount,
  switch: SwitchAccount,
  signOut: EndSignIns,
};

interface Picked {
  dialog: keyof typeof DIALOGS;
  account: AccountView;
}

export function AccountsSection(): ReactElement {
  const { t } = useTranslation();
  const query = useAnswer({ type: "accounts" });
  const [open, setOpen] = useState<Picked | "add" | "code" | null>(null);
  const [outcome, setOutcome] = useState<string | null>(null);

  function begin(dialog: Picked | "add" | "code"): void {
    setOutcome(null);
    setOpen(dialog);
  }
  const closing = {
    onClose: () => setOpen(null),
    onDone: (said: string) => {
      setOpen(null);
      setOutcome(said);
    },
  };
  const picked = typeof open === "string" ? null : open;
  const now = query.data?.find(({ user }) => user === picked?.account.user);
  const Dialog = picked && DIALOGS[picked.dialog];

  return (
    <section className="stack" aria-label={t("settings.accounts")}>
      <header>
        <div>
          <h2>{t("settings.accounts")}</h2>
          <p className="soft">{t("accounts.about")}</p>
        </div>
        <div className="row end">
          <Button onPress={() => begin("code")}>{t("accounts.code.offer")}</Button>
          <Button variant="primary" onPress={() => begin("add")}>
            {t("accounts.add.offer")}
          </Button>
        </div>
      </header>
      {query.isPending && <Loading />}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isSuccess && (
        <>
          <Shortages accounts={query.data} />
          <div className="card padded record-section">
            <Accounts all={query.data} onPick={begin} />
          </div>
        </>
      )}
      {outcome !== null && (
        <Notice tone="DONE" icon="check" role="status">
          {outcome}
        </Notice>
      )}
      {open === "add" && <AddAccount others={query.data ?? []} {...closing} />}
      {open === "code" && <NewRecoveryCode onClose={closing.onClose} />}
      {Dialog && <Dialog account={picked.account} now={now} {...closing} />}
    </section>
  );
}

function Accounts(props: { all: AccountView[]; onPick: (picked: Picked) => void }): ReactElement {
  const { t } = useTranslation();
  const me = useSession().account.user;

  const nameOf = ({ name, enabled, unconfirmed }: AccountView): ReactElement => (
    <>
      <strong>{name}</strong>{" "}
      {!enabled && (
        <Status tone="UNKNOWN" icon="dash">
          {t("accounts.disabled")}
        </Status>
      )}
      {enabled && unconfirmed === true && (
        <Status tone="UNKNOWN" icon="warning">
          {t("accounts.unconfirmed")}
        </Status>
      )}
    </>
  );
  const numberOf = ({ employeeId, onFile }: AccountView): ReactElement => (
    <>
      {employeeId ?? "–"}
      {employeeId !== null && onFile === false && (
        <p className="small">
          <Status tone="UNKNOWN" icon="warning">
            {t("accounts.link.nobody")}
          </Status>
        </p>
      )}
    </>
  );

  function actions(account: AccountView): ReactElement {
    const { user, enabled } = account;
    const offer = (dialog: Picked["dialog"], label: string): ReactElement => (
      <Button variant="link" onPress={() => props.onPick({ dialog, account })}>
        {label}
      </Button>
    );
    return (
      <>
        {offer("roles", t("accounts.change.offer"))}
        {offer("link", t("accounts.link.offer"))}
        {enabled && offer("signOut", t("endSignIns.offer"))}
        {user !== me && offer("reset", t("accounts.reset.offer"))}
        {user !== me && offer("switch", t(`accounts.${enabled ? "disable" : "enable"}.offer`))}
      </>
    );
  }

  return (
    <Table
      className="accounts"
      pageSize={50}
      items={props.all}
      columns={[
        [t("signIn.form.name"), nameOf],
        [t("signIn.user"), ({ user }) => user],
        [t("people.person.number"), numberOf],
        [t("accounts.roles"), ({ roles }) => <RoleNames roles={roles} />],
      ]}
      actions={actions}
    />
  );
}
