import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { type DraftHandle, useDraftLabel } from "@/session/useDraft";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { Button } from "./Button";

interface Props {
  draft: DraftHandle;
  /** Of the form. */
  title: string;
  busy?: boolean;
  onDiscard?: () => void;
}

/** Says that a form opened with what was typed earlier. */
export function DraftNotice(props: Props): ReactElement | null {
  const { draft, title, busy, onDiscard = draft.discard } = props;
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  useDraftLabel(draft, title);
  if (draft.restoredFrom === null) return null;
  const when = format.moment(new Date(draft.restoredFrom).toISOString(), now);
  return (
    <div className="row spread small">
      <span className="soft">{t("drafts.restored", { when })}</span>
      <Button variant="link" isDisabled={busy} onPress={onDiscard}>
        {t("drafts.discard")}
      </Button>
    </div>
  );
}
