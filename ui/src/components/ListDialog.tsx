import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import { Modal } from "./Modal";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog with no submit button, for a list whose rows have their own actions. */
export function ListDialog({ title, onClose, children }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Modal wide title={title} onClose={onClose}>
      <div className="change">
        <div className="change-fields stack padded" tabIndex={0} role="group" aria-label={title}>
          {children}
        </div>
        <div className="change-actions row end padded">
          <Button onPress={onClose}>{t("common.close")}</Button>
        </div>
      </div>
    </Modal>
  );
}
