import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Request } from "@/backend";
import { Notice } from "@/components/Notice";
import type { Edited } from "@/components/Overtaken";
import { useSession } from "@/session/SessionProvider";
import type { DraftHandle } from "@/session/useDraft";

import { SecondedDialog } from "../SecondedDialog";

interface Props {
  title: string;
  action: string;
  summary?: string;
  variant?: "primary" | "danger";
  wide?: boolean;
  draft?: DraftHandle;
  edited?: Edited;
  /** Throws if the form cannot be sent yet. */
  request: () => Extract<Request, { type: "connect" | "disconnect" }>;
  onClose: () => void;
  children: ReactNode;
}

/** Connects or disconnects a source, with an approver where the site needs one. */
export function SourceChange({ request, children, ...dialog }: Props): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  return (
    <SecondedDialog
      {...dialog}
      approver="ifNeeded"
      send={(second) => ask({ ...request(), second: second ?? undefined })}
      onDone={dialog.onClose}
    >
      <Notice tone="NORMAL">{t("connections.endsChecks")}</Notice>
      {children}
    </SecondedDialog>
  );
}
