import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Proposal } from "@/backend";
import { FormDialog } from "@/components/FormDialog";
import { ReasonField } from "@/components/ReasonField";
import { useDraft } from "@/session/useDraft";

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
  const draft = useDraft(["propose", proposal.type], { reason: "" });
  const { reason } = draft.value;
  const propose = usePropose(onDone);
  return (
    <FormDialog
      title={t(`bundles.propose.title.${proposal.type}`)}
      action={t("bundles.propose.action")}
      draft={draft}
      progress={propose}
      onSubmit={() => draft.forgetAfter(propose.mutateAsync({ proposal, reason: reason.trim() }))}
      onClose={onClose}
    >
      {children}
      <p className="soft">{t("bundles.propose.consequence")}</p>
      <ReasonField value={reason} onChange={(reason) => draft.edit({ reason })} />
    </FormDialog>
  );
}
