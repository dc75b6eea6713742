import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AccountView } from "@/backend";
import { ActionsHeader } from "@/components/ActionsHeader";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Paged } from "@/components/Paged";
import { Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { RoleNames } from "@/records/accounts/Roles";
import { Shortages } from "@/records/accounts/Shortages";
import { useSession } from "@/session/SessionProvider";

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
  const { ask } = useSession();
  const query = useQuery({ queryKey: ["accounts"], queryFn: () => ask({ type: "accounts" }) });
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
            <Paged items={query.data}>{(page) => <Accounts page={page} onPick={begin} />}</Paged>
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
      {Dialog && <Dialog account={picked.account} {...closing} />}
    </section>
  );
}

function Accounts(props: { page: AccountView[]; onPick: (picked: Picked) => void }): ReactElement {
  const { t } = useTranslation();
  const me = useSession().account.user;
  return (
    <table className="table">
      <thead>
        <tr>
          <th scope="col">{t("signIn.form.name")}</th>
          <th scope="col">{t("signIn.user")}</th>
          <th scope="col">{t("people.person.number")}</th>
          <th scope="col">{t("accounts.roles")}</th>
          <ActionsHeader />
        </tr>
      </thead>
      <tbody>
        {props.page.map((account) => {
          const offer = (dialog: Picked["dialog"], label: string): ReactElement => (
            <Button variant="link" onPress={() => props.onPick({ dialog, account })}>
              {label}
            </Button>
          );
          return (
            <tr key={account.user}>
              <th scope="row">
                <strong>{account.name}</strong>{" "}
                {!account.enabled && (
                  <Status tone="UNKNOWN" icon="dash">
                    {t("accounts.disabled")}
                  </Status>
                )}
              </th>
              <td>{account.user}</td>
              <td>
                {account.employeeId ?? "–"}
                {account.employeeId !== null && account.onFile === false && (
                  <p className="small">
                    <Status tone="UNKNOWN" icon="warning">
                      {t("accounts.link.nobody")}
                    </Status>
                  </p>
                )}
              </td>
              <td>
                <RoleNames roles={account.roles} />
              </td>
              <td>
                <div className="row links">
                  {offer("roles", t("accounts.change.offer"))}
                  {offer("link", t("accounts.link.offer"))}
                  {account.enabled && offer("signOut", t("endSignIns.offer"))}
                  {account.user !== me && (
                    <>
                      {offer("reset", t("accounts.reset.offer"))}
                      {offer(
                        "switch",
                        t(`accounts.${account.enabled ? "disable" : "enable"}.offer`),
                      )}
                    </>
                  )}
                </div>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
