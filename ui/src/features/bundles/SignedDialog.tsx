import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Credentials, ReleaseView } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Loading } from "@/components/States";
import { NoSigning } from "@/records/NoSigning";
import { useCutOff } from "@/session/LiveUpdates";
import { useSession } from "@/session/SessionProvider";
import type { DraftHandle } from "@/session/useDraft";

import { BundleName } from "./BundleName";
import { type Moving, useMove } from "./queries";

interface Props {
  title: string;
  action: string;
  variant?: "primary" | "danger";
  wide?: boolean;
  draft?: DraftHandle;
  bundle: ReleaseView;
  step: (signer: Credentials) => Moving;
  /** Why it cannot be sent yet. */
  unready?: string;
  /** What must be read before signing has not come yet. */
  loading?: boolean;
  /** The passphrase is all that it asks for. */
  autoFocus?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A step of a bundle's rollout that the signed-in person confirms with their passphrase. */
export function SignedDialog(props: Props): ReactElement {
  const { bundle, step, unready, loading, autoFocus, children, ...dialog } = props;
  const { t } = useTranslation();
  const { user, name } = useSession().account;
  const [passphrase, setPassphrase] = useState("");
  const [tried, setTried] = useState(false);
  const cutOff = useCutOff() !== null;
  const move = useMove(bundle.hash);

  function submit(): void {
    setTried(true);
    if (unready !== undefined) return;
    // It fails into `move.error`.
    move
      .mutateAsync(step({ user, passphrase }), {
        onSuccess: dialog.onClose,
        onError: () => setPassphrase(""),
      })
      .then(dialog.draft?.forget, () => undefined);
  }

  return (
    <FormDialog
      {...dialog}
      progress={{
        isPending: move.isPending,
        error: tried && unready !== undefined ? new Error(unready) : move.error,
      }}
      obstacle={cutOff ? <NoSigning role="alert" /> : loading === true ? <Loading /> : undefined}
      onSubmit={submit}
    >
      <div>
        <strong>{bundle.reason ?? t("bundles.first")}</strong>
        <p className="soft">
          <BundleName bundle={bundle} />
        </p>
      </div>
      {children}
      <Field
        label={t("signing.passphraseOf", { name })}
        autoFocus={autoFocus}
        type="password"
        autoComplete="off"
        value={passphrase}
        onChange={setPassphrase}
      />
    </FormDialog>
  );
}
