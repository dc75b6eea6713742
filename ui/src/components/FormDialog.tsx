import { Fragment, type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { hasCode } from "@/backend";
import type { DraftHandle } from "@/session/useDraft";

import { Button } from "./Button";
import { DraftNotice } from "./DraftNotice";
import { Form } from "./Form";
import { Modal } from "./Modal";
import { ErrorNotice, Notice } from "./Notice";
import { type Edited, Overtaken } from "./Overtaken";

interface Props {
  title: string;
  action: string;
  variant?: "primary" | "danger";
  wide?: boolean;
  draft?: DraftHandle;
  edited?: Edited;
  /** The state of the form's request, if it makes one. */
  progress?: { isPending: boolean; error: Error | null };
  /** Why it cannot be sent now, if it cannot. */
  obstacle?: ReactElement;
  /** Stays in view with the buttons, and does not keep it from being sent. */
  warning?: ReactNode;
  /** Goes before the button that sends it. */
  otherAction?: ReactNode;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Fields that scroll, over buttons that stay in view. */
export function FormDialog(props: Props): ReactElement {
  const { title, action, variant = "primary", progress, draft, edited, onSubmit, onClose } = props;
  const { t } = useTranslation();
  const busy = progress?.isPending ?? false;
  // A refusal is over once the person has discarded their draft, or chosen to keep it.
  const [met, setMet] = useState<Error | null>(null);
  const error = progress === undefined || progress.error === met ? null : progress.error;
  const refused = edited !== undefined && hasCode(error, "CHANGED");
  // One's own change shows on the screen before its request ends.
  const overtaken = refused || (edited?.outdated === true && !busy);
  const obstacle = overtaken ? (
    <Notice tone="CONFLICT" role="alert">
      {t("drafts.overtaken")}
    </Notice>
  ) : (
    props.obstacle
  );

  const meeting = (choice?: () => void) => (): void => {
    setMet(progress?.error ?? null);
    choice?.();
  };

  return (
    <Modal title={title} wide={props.wide} busy={busy} onClose={onClose}>
      <Form className="change" blocked={busy || obstacle !== undefined} onSubmit={onSubmit}>
        <div className="change-fields stack padded">
          {draft && (
            <DraftNotice
              draft={draft}
              title={title}
              busy={busy}
              onDiscard={meeting(draft.discard)}
            />
          )}
          {overtaken && (
            <Overtaken
              now={edited.now}
              takesFocus={refused}
              onKeep={edited.onKeep && meeting(edited.onKeep)}
              onDiscard={meeting(draft?.discard)}
            />
          )}
          <Fragment key={draft?.round}>{props.children}</Fragment>
        </div>
        <div className="change-actions stack padded">
          {props.warning}
          <ErrorNotice error={refused ? null : error} />
          {obstacle}
          <div className="row end">
            <Button isDisabled={busy} onPress={onClose}>
              {t("common.back")}
            </Button>
            {!overtaken && props.otherAction}
            <Button
              type="submit"
              variant={variant}
              isDisabled={obstacle !== undefined}
              isPending={busy}
            >
              {action}
            </Button>
          </div>
        </div>
      </Form>
    </Modal>
  );
}
