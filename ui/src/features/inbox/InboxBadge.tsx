import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useInbox } from "@/records/inbox/InboxProvider";

import { attentionCount } from "./rows";

export function InboxBadge(): ReactElement | null {
  const { t } = useTranslation();
  const { items, query } = useInbox();
  const total = attentionCount(items) + (query.data?.alerts.length ?? 0);
  if (total === 0) return null;
  return (
    <span className="badge">
      <span aria-hidden="true">{total}</span>
      <span className="visually-hidden">{t("inbox.waitingCount", { total })}</span>
    </span>
  );
}
