import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { ReasonChange } from "../ChangeDialog";

export function SuspendDialog({
  id,
  suggested,
  onClose,
}: {
  id: string;
  suggested?: string;
  onClose: () => void;
}): ReactElement {
  const { t } = useTranslation();
  return (
    <ReasonChange
      draftKey={["suspend", id]}
      title={t("permit.suspend.title", { permit: id })}
      action={t("permit.suspend.action")}
      variant="danger"
      consequence={t("permit.suspend.consequence")}
      suggested={suggested}
      change={(reason) => ({ type: "workPermit.suspend", id, reason })}
      onClose={onClose}
    />
  );
}
