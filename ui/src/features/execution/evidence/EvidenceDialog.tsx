import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";

import { EvidenceBody, type EvidenceProps } from "./EvidencePanel";

/** On one long page the panel would be out of sight of what was picked, so it opens over it. */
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
