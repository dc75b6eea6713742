import { type ReactElement, type ReactNode, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Credentials, isUnanswered, type RecordChange } from "@/backend";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import type { Edited } from "@/components/Overtaken";
import { ReasonField } from "@/components/ReasonField";
import type { DraftKey } from "@/session/drafts";
import { type DraftHandle, useDraft } from "@/session/useDraft";

import { useChange } from "./queries";

export interface Closing {
  onClose: () => void;
  /** In place of `onClose`, with the id of the record. */
  onSaved?: (id: string) => void;
}

interface Props extends Closing {
  title: string;
  action: string;
  variant?: "primary" | "danger";
  wide?: boolean;
  draft?: DraftHandle;
  edited?: Edited;
  warning?: ReactNode;
  /** Gives the same change until something is typed, so that a retry is known for one. */
  change: () => RecordChange;
  /** Changes to make first. */
  after?: RecordChange[];
  /** They are never put in the draft. */
  signers?: Credentials[];
  /** Puts it in the outbox, in place of sending it and waiting. */
  keep?: () => void;
  /** Why it cannot be sent yet. */
  unready?: string;
  /** Another way to save, which does not need the form to be complete. */
  other?: { action: string; change: () => RecordChange };
  children: ReactNode;
}

/** A form that makes one change. A refusal leaves it open, with all that was typed. */
export function ChangeDialog(props: Props): ReactElement {
  const {
    change,
    after,
    signers,
    keep,
    unready,
    other,
    onSaved = props.onClose,
    ...dialog
  } = props;
  const { t } = useTranslation();
  const { draft } = dialog;
  const save = useChange(draft?.onces);
  // A discard begins a new round, which has not been tried.
  const round = draft?.round ?? 0;
  const [triedIn, setTriedIn] = useState<number | null>(null);
  const tried = triedIn === round;
  const { isPending } = save;
  const error = useMemo(() => {
    if (tried && unready !== undefined) return new Error(unready);
    if (save.error === null || !isUnanswered(save.error)) return save.error;
    return new Error(`${save.error.message} ${t("drafts.safeToResend")}`);
  }, [tried, unready, save.error, t]);

  function send(made: RecordChange): void {
    setTriedIn(round);
    if (isPending || unready !== undefined) return;
    if (keep !== undefined) {
      keep();
      draft?.forget();
      props.onClose();
      return;
    }
    draft?.hold();
    // It fails into `save.error`.
    save
      .mutateAsync({ ...made, after, signers }, { onSuccess: ({ id }) => onSaved(id) })
      .then(draft?.forget, () => undefined);
  }

  return (
    <FormDialog
      {...dialog}
      progress={{ isPending, error }}
      otherAction={
        other && (
          <Button isDisabled={isPending} onPress={() => send(other.change())}>
            {other.action}
          </Button>
        )
      }
      onSubmit={() => send(change())}
    />
  );
}

interface ReasonProps extends Omit<Props, "change" | "draft" | "children"> {
  draftKey: DraftKey;
  consequence: string;
  children?: ReactNode;
  /** After the reason. */
  below?: ReactNode;
  suggested?: string;
  change: (reason: string) => RecordChange;
}

export function ReasonChange({
  draftKey,
  consequence,
  suggested = "",
  change,
  children,
  below,
  ...dialog
}: ReasonProps): ReactElement {
  const draft = useDraft(draftKey, { reason: suggested });
  const { reason } = draft.value;
  return (
    <ChangeDialog {...dialog} draft={draft} change={() => change(reason.trim())}>
      {children}
      <p>{consequence}</p>
      <ReasonField value={reason} onChange={(reason) => draft.edit({ reason })} />
      {below}
    </ChangeDialog>
  );
}
