import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Status } from "@/components/Status";

export function Unreadable(): ReactElement {
  const { t } = useTranslation();
  return <Status tone="UNKNOWN">{t("permit.missing")}</Status>;
}

/** An empty list says "none" only if every list was read. */
export function NoRecords({
  doubtful,
  children,
}: {
  doubtful: boolean;
  children: ReactNode;
}): ReactElement {
  const { t } = useTranslation();
  if (doubtful) return <Status tone="UNKNOWN">{t("execution.permit.noneRead")}</Status>;
  return <p className="soft">{children}</p>;
}
