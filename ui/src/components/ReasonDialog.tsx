import { type ReactElement, type ReactNode, useState } from "react";
import { Form } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import { Modal } from "./Modal";
import { ErrorNotice } from "./Notice";
import { ReasonField } from "./ReasonField";

interface Props {
  title: string;
  action: string;
  variant?: "primary" | "danger";
  progress: { isPending: boolean; error: Error | null };
  onSubmit: (reason: string) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks for the reason that the journal keeps with a change. */
export function ReasonDialog(props: Props): ReactElement {
  const { title, action, variant = "primary", progress, onSubmit, onClose } = props;
  const { t } = useTranslation();
  const [reason, setReason] = useState("");
  return (
    <Modal title={title} busy={progress.isPending} onClose={onClose}>
      <Form
        className="stack padded"
        onSubmit={(event) => {
          event.preventDefault();
          if (!progress.isPending) onSubmit(reason.trim());
        }}
      >
        {props.children}
        <ReasonField value={reason} onChange={setReason} />
        <ErrorNotice error={progress.error} />
        <div className="row end">
          <Button isDisabled={progress.isPending} onPress={onClose}>
            {t("common.back")}
          </Button>
          <Button type="submit" variant={variant} isPending={progress.isPending}>
            {action}
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
