import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { PermitStatus, Tone } from "@/backend";
import { Status } from "@/components/Status";

const TONES: Partial<Record<PermitStatus, Tone>> = { SUSPENDED: "CONFLICT" };

export function StatusLabel({ status }: { status: PermitStatus | null }): ReactElement {
  const { t } = useTranslation();
  if (status === null) return <Status tone="UNKNOWN">{t("permit.status.unknown")}</Status>;
  return <Status tone={TONES[status] ?? "NORMAL"}>{t(`permit.status.${status}`)}</Status>;
}
