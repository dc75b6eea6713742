import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Person } from "@/backend";
import { FormDialog } from "@/components/FormDialog";
import { CredentialFields } from "@/records/accounts/CredentialFields";
import { useSession } from "@/session/SessionProvider";

/** Another approver vouches for an account that only an administrator or the recovery code did. */
export function ConfirmAccount(props: { holder: Person; onClose: () => void }): ReactElement {
  const { user, name } = props.holder;
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const [approver, setApprover] = useState({ user: "", passphrase: "" });
  const confirm = useMutation({
    mutationFn: () => ask({ type: "confirmAccount", user, approver }),
    onError: () => setApprover({ ...approver, passphrase: "" }),
    onSettled: () => queries.invalidateQueries(),
  });
  return (
    <FormDialog
      title={t("accounts.confirm.title", { name })}
      action={t("accounts.confirm.action")}
      progress={confirm}
      onSubmit={() => confirm.mutate(undefined, { onSuccess: props.onClose })}
      onClose={props.onClose}
    >
      <p>{t("accounts.confirm.consequence", { name })}</p>
      <CredentialFields
        labels={{ user: t("accounts.second.user"), passphrase: t("accounts.second.passphrase") }}
        value={approver}
        onChange={setApprover}
      />
    </FormDialog>
  );
}
