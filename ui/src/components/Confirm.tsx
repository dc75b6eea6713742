import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import { Modal } from "./Modal";
import { ErrorNotice } from "./Notice";

interface Props {
  title: string;
  consequence: string;
  action: string;
  progress: { isPending: boolean; error: Error | null };
  onConfirm: () => void;
  onClose: () => void;
}

/** Asks before something that cannot be undone. The focus starts on the button that backs out. */
export function Confirm(props: Props): ReactElement {
  const { title, consequence, action, progress, onConfirm, onClose } = props;
  const { t } = useTranslation();
  return (
    <Modal title={title} busy={progress.isPending} onClose={onClose}>
      <div className="stack padded">
        <p>{consequence}</p>
        <ErrorNotice error={progress.error} />
        <div className="row end">
          <Button autoFocus isDisabled={progress.isPending} onPress={onClose}>
            {t("common.back")}
          </Button>
          <Button variant="danger" isPending={progress.isPending} onPress={onConfirm}>
            {action}
          </Button>
        </div>
      </div>
    </Modal>
  );
}
