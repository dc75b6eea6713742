import type { TFunction } from "i18next";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AccountView } from "@/backend";
import { Field } from "@/components/Field";
import { Modal } from "@/components/Modal";
import { Notice } from "@/components/Notice";
import { AccountFields, BLANK_ACCOUNT } from "@/records/accounts/AccountFields";
import { NewPassphrase } from "@/records/accounts/NewPassphrase";
import { RecoverySheet } from "@/records/accounts/RecoverySheet";
import { RoleFields, RoleNames } from "@/records/accounts/Roles";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

import { SecondedDialog } from "../SecondedDialog";

export interface AccountDialogProps {
  /** As it was when the dialog opened. */
  account: AccountView;
  now?: AccountView;
  /** With a sentence that says what was done. */
  onDone: (outcome: string) => void;
  onClose: () => void;
}

type AddProps = Omit<AccountDialogProps, "account" | "now"> & { others: AccountView[] };

function outcome(t: TFunction, done: string, [account]: AccountView[]): string {
  return account?.unconfirmed === true ? `${done} ${t("accounts.awaits")}` : done;
}

export function AddAccount({ others, onDone, onClose }: AddProps): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const draft = useDraft(["newAccount"], BLANK_ACCOUNT);
  const [passphrase, setPassphrase] = useState("");
  const account = { ...draft.value, passphrase };
  return (
    <SecondedDialog
      draft={draft}
      title={t("accounts.add.title")}
      summary={t("accounts.add.summary", { name: account.name, number: account.employeeId })}
      action={t("accounts.add.action")}
      send={(second) => ask({ type: "addAccount", account, second })}
      onDone={(made) => onDone(outcome(t, t("accounts.add.done", { name: account.name }), made))}
      onClose={onClose}
    >
      <AccountFields
        value={account}
        others={others}
        onChange={({ passphrase, ...rest }) => {
          setPassphrase(passphrase);
          draft.edit(rest);
        }}
      />
    </SecondedDialog>
  );
}

export function ChangeRoles({
  account,
  now = account,
  onDone,
  onClose,
}: AccountDialogProps): ReactElement {
  const { t } = useTranslation();
  const { ask, account: me } = useSession();
  const { user, name, employeeId } = account;
  const draft = useDraft(["roles", user], { roles: now.roles, was: now.roles });
  const { roles, was } = draft.value;
  return (
    <SecondedDialog
      draft={draft}
      edited={{
        now: (
          <p>
            <RoleNames roles={now.roles} />
          </p>
        ),
        onKeep: () => draft.edit({ was: now.roles }),
      }}
      title={t("accounts.change.title", { name })}
      action={t("accounts.change.action")}
      approver={user === me.user ? "ifNeeded" : undefined}
      send={(second) => ask({ type: "changeAccount", user, roles, was, enabled: null, second })}
      onDone={(made) => onDone(outcome(t, t("accounts.change.done", { name }), made))}
      onClose={onClose}
    >
      <RoleFields value={roles} onChange={(roles) => draft.edit({ roles })} />
      {employeeId === null && roles.includes("approver") && (
        <Notice tone="UNKNOWN">{t("accounts.change.noNumber")}</Notice>
      )}
    </SecondedDialog>
  );
}

export function LinkAccount({
  account,
  now = account,
  onDone,
  onClose,
}: AccountDialogProps): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const { user, name } = account;
  const draft = useDraft(["linkAccount", user], {
    typed: now.employeeId ?? "",
    was: now.employeeId,
  });
  const { typed, was } = draft.value;
  const number = typed.trim();
  return (
    <SecondedDialog
      draft={draft}
      edited={{
        outdated: was !== now.employeeId,
        now: <p>{now.employeeId ?? "–"}</p>,
        onKeep: () => draft.edit({ was: now.employeeId }),
      }}
      title={t("accounts.link.title", { name })}
      summary={t("accounts.link.summary", { name, number })}
      action={t("accounts.link.action")}
      send={(second) => ask({ type: "linkAccount", user, employeeId: number, second })}
      onDone={() => onDone(t("accounts.link.done", { name, number }))}
      onClose={onClose}
    >
      {account.employeeId !== null && account.onFile === false && (
        <p>{t("accounts.link.why", { number: account.employeeId })}</p>
      )}
      <Field
        autoFocus
        label={t("people.person.number")}
        hint={t("accounts.numberHint")}
        autoComplete="off"
        value={typed}
        onChange={(typed) => draft.edit({ typed })}
      />
    </SecondedDialog>
  );
}

export function SwitchAccount({ account, onDone, onClose }: AccountDialogProps): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const { user, name } = account;
  const enabled = !account.enabled;
  const turn = enabled ? "enable" : "disable";
  return (
    <SecondedDialog
      variant={enabled ? "primary" : "danger"}
      title={t(`accounts.${turn}.title`, { name })}
      action={t(`accounts.${turn}.action`)}
      send={(second) => ask({ type: "changeAccount", user, roles: null, enabled, second })}
      onDone={() => onDone(t(`accounts.${turn}.done`, { name }))}
      onClose={onClose}
    >
      <p>{t(`accounts.${turn}.consequence`)}</p>
    </SecondedDialog>
  );
}

export function ResetAccount({ account, onDone, onClose }: AccountDialogProps): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const { user, name } = account;
  const [passphrase, setPassphrase] = useState("");
  return (
    <SecondedDialog
      variant="danger"
      title={t("accounts.reset.title", { name })}
      action={t("accounts.reset.action")}
      send={(second) => ask({ type: "resetAccount", user, passphrase, second })}
      onDone={(made) => onDone(outcome(t, t("accounts.reset.done", { name }), made))}
      onClose={onClose}
    >
      <p>{t("accounts.reset.consequence")}</p>
      <Notice tone="NORMAL">{t("accounts.holderTypes")}</Notice>
      <NewPassphrase
        autoFocus
        label={t("accounts.newPassphrase")}
        value={passphrase}
        onChange={setPassphrase}
      />
    </SecondedDialog>
  );
}

export function NewRecoveryCode({ onClose }: { onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const { ask, site } = useSession();
  const [code, setCode] = useState<string | null>(null);
  if (code !== null) {
    // `busy` keeps Escape from closing the dialog: the code is shown only once.
    return (
      <Modal busy title={t("accounts.code.title")} onClose={onClose}>
        <div className="change-fields padded">
          <RecoverySheet site={site.name} code={code} action={t("common.close")} onKept={onClose} />
        </div>
      </Modal>
    );
  }
  return (
    <SecondedDialog
      title={t("accounts.code.title")}
      action={t("accounts.code.action")}
      send={(second) => ask({ type: "newRecoveryCode", second })}
      onDone={(made) => setCode(made.code)}
      onClose={onClose}
    >
      <p>{t("accounts.code.consequence")}</p>
    </SecondedDialog>
  );
}
