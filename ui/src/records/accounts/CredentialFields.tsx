import type { ReactElement } from "react";

import type { Credentials } from "@/backend";
import { Field } from "@/components/Field";

interface Props {
  labels: Record<keyof Credentials, string>;
  value: Credentials;
  onChange: (credentials: Credentials) => void;
}

/** Another person's user name and passphrase, so the browser is asked not to remember them. */
export function CredentialFields({ labels, value, onChange }: Props): ReactElement {
  return (
    <div className="columns">
      <Field
        label={labels.user}
        autoComplete="off"
        value={value.user}
        onChange={(user) => onChange({ ...value, user: user.trim() })}
      />
      <Field
        label={labels.passphrase}
        type="password"
        autoComplete="off"
        value={value.passphrase}
        onChange={(passphrase) => onChange({ ...value, passphrase })}
      />
    </div>
  );
}
