import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Credentials } from "@/backend";
import { CredentialFields } from "@/records/accounts/CredentialFields";
import { canSign } from "@/records/accounts/rules";
import { useSession } from "@/session/SessionProvider";

/** The approvers who sign a change on this screen. What they type goes with the dialog. */
export function useSigners(count: 1 | 2): { signers: Credentials[]; fields: ReactElement[] } {
  const { t } = useTranslation();
  const { account } = useSession();
  const [signers, setSigners] = useState(() =>
    [canSign(account) ? account.user : "", ""]
      .slice(0, count)
      .map((user): Credentials => ({ user, passphrase: "" })),
  );
  const fields = signers.map((signer, index) => (
    <fieldset key={index}>
      <legend>
        {count === 1 ? t("job.signer.only") : t("job.signer.numbered", { number: index + 1 })}
      </legend>
      <CredentialFields
        labels={{ user: t("signIn.user"), passphrase: t("common.passphrase") }}
        value={signer}
        onChange={(typed) => setSigners(signers.with(index, typed))}
      />
    </fieldset>
  ));
  return { signers, fields };
}
