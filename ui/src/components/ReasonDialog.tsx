import type { ReactElement, ReactNode } from "react";

import type { DraftKey } from "@/session/drafts";
import { useDraft } from "@/session/useDraft";

import { FormDialog } from "./FormDialog";
import { ReasonField } from "./ReasonField";

interface Props {
  draftKey: DraftKey;
  title: string;
  action: string;
  variant?: "primary" | "danger";
  progress: { isPending: boolean; error: Error | null };
  /** A failure is shown from `progress`. */
  send: (reason: string) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Asks for the reason that the journal keeps with a change. */
export function ReasonDialog({ draftKey, send, children, ...dialog }: Props): ReactElement {
  const draft = useDraft(draftKey, { reason: "" });
  const { reason } = draft.value;
  return (
    <FormDialog {...dialog} draft={draft} onSubmit={() => draft.forgetAfter(send(reason.trim()))}>
      {children}
      <ReasonField value={reason} onChange={(reason) => draft.edit({ reason })} />
    </FormDialog>
  );
}
