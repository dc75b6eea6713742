import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";

import { EvidenceBody, type EvidenceProps } from "./EvidencePanel";

/** On a handheld the evidence panel would be off screen, so it opens as a dialog. */
export function EvidenceDialog({
  onClose,
  ...props
}: EvidenceProps & { onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  return (
    <Modal
      title={t("trace.evidence.title")}
      badge={<Button onPress={onClose}>{t("common.close")}</Button>}
      onClose={onClose}
    >
      <EvidenceBody {...props} />
    </Modal>
  );
}
