import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { DownloadButton } from "@/records/DownloadButton";
import { usePermit } from "@/records/queries";

/** Beside a release: the paper to post, while the permit is in force. */
export function AfterRelease({ id }: { id: string }): ReactElement | null {
  const { t } = useTranslation();
  const query = usePermit(id);
  if (query.isError) return <Notice tone="UNKNOWN">{query.error.message}</Notice>;
  if (query.isPending || !query.data.may.includes("print")) return null;
  return <DownloadButton what={{ type: "permit", permit: id }}>{t("permit.print")}</DownloadButton>;
}
