import { type ReactElement, type ReactNode, useState } from "react";
import { Form } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { RecordChange } from "@/backend";
import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";
import { ErrorNotice } from "@/components/Notice";
import { ReasonField } from "@/components/ReasonField";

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
  change: () => RecordChange;
  /** Changes to make first. */
  after?: RecordChange[];
  /** Why it cannot be sent yet. */
  unready?: string;
  /** Another way to save, which does not need the form to be complete. */
  draft?: { action: string; change: () => RecordChange };
  children: ReactNode;
}

/** A form that makes one change. A refusal leaves it open, with all that was typed. */
export function ChangeDialog(props: Props): ReactElement {
  const { title, action, variant = "primary", wide, draft, onClose, onSaved = onClose } = props;
  const { after, unready } = props;
  const { t } = useTranslation();
  const save = useChange();
  const [tried, setTried] = useState(false);

  function send(change: RecordChange): void {
    setTried(true);
    if (save.isPending || unready !== undefined) return;
    save.mutate({ ...change, after }, { onSuccess: ({ id }) => onSaved(id) });
  }

  return (
    <Modal title={title} wide={wide} busy={save.isPending} onClose={onClose}>
      <Form
        className="change"
        onSubmit={(event) => {
          event.preventDefault();
          // React passes the event up from a dialog opened inside another form.
          event.stopPropagation();
          send(props.change());
        }}
      >
        <div className="change-fields stack padded">{props.children}</div>
        <div className="change-actions stack padded">
          <ErrorNotice error={tried && unready !== undefined ? new Error(unready) : save.error} />
          <div className="row end">
            <Button isDisabled={save.isPending} onPress={onClose}>
              {t("common.back")}
            </Button>
            {draft !== undefined && (
              <Button isDisabled={save.isPending} onPress={() => send(draft.change())}>
                {draft.action}
              </Button>
            )}
            <Button type="submit" variant={variant} isPending={save.isPending}>
              {action}
            </Button>
          </div>
        </div>
      </Form>
    </Modal>
  );
}

interface ReasonProps extends Omit<Props, "change" | "children"> {
  consequence: string;
  suggested?: string;
  change: (reason: string) => RecordChange;
}

export function ReasonChange({
  consequence,
  suggested = "",
  change,
  ...dialog
}: ReasonProps): ReactElement {
  const [reason, setReason] = useState(suggested);
  return (
    <ChangeDialog {...dialog} change={() => change(reason.trim())}>
      <p>{consequence}</p>
      <ReasonField value={reason} onChange={setReason} />
    </ChangeDialog>
  );
}
