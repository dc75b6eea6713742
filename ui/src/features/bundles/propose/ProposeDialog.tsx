import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Proposal } from "@/backend";
import { FormDialog } from "@/components/FormDialog";
import { ReasonField } from "@/components/ReasonField";

import { usePropose } from "./usePropose";

interface Props {
  proposal: Proposal;
  onClose: () => void;
  /** In place of `onClose`, once it is proposed. */
  onDone?: () => void;
  children: ReactNode;
}

export function ProposeDialog(props: Props): ReactElement {
  const { proposal, onClose, onDone = onClose, children } = props;
  const { t } = useTranslation();
  const [reason, setReason] = useState("");
  const propose = usePropose(onDone);
  return (
    <FormDialog
      title={t(`bundles.propose.title.${proposal.type}`)}
      action={t("bundles.propose.action")}
      progress={propose}
      onSubmit={() => propose.mutate({ proposal, reason: reason.trim() })}
      onClose={onClose}
    >
      {children}
      <p className="soft">{t("bundles.propose.consequence")}</p>
      <ReasonField value={reason} onChange={setReason} />
    </FormDialog>
  );
}
