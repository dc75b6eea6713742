import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { DownloadButton } from "@/records/DownloadButton";
import { usePermit } from "@/records/queries";

/** Beside a release: the paper to post, or what has become of the permit since. */
export function AfterRelease({ id }: { id: string }): ReactElement | null {
  const { t } = useTranslation();
  const query = usePermit(id);
  if (query.isError) return <Notice tone="UNKNOWN">{query.error.message}</Notice>;
  if (query.isPending) return null;
  const {
    may,
    overdue,
    permit: { status = "unknown" },
  } = query.data;
  return (
    <>
      {may.includes("print") && (
        <DownloadButton what={{ type: "permit", permit: id }}>{t("permit.print")}</DownloadButton>
      )}
      {status !== "RELEASED" && status !== "ACCEPTED" && (
        <Notice tone="UNKNOWN">
          {t("permit.since", { status: t(`permit.status.${status}`) })}
        </Notice>
      )}
      {overdue && <Notice tone="FAILED">{t("permit.overdueAdvice")}</Notice>}
    </>
  );
}
