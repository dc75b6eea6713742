import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Area } from "@/backend";
import { Status } from "@/components/Status";

export function AlarmStatus({ area: { alarm, alarmReason } }: { area: Area }): ReactElement | null {
  const { t } = useTranslation();
  if (alarm === false) return null;
  return alarm ? (
    <Status tone="FAILED" icon="warning">
      {t("board.alarm.on")}
      {alarmReason !== undefined && `: ${alarmReason}`}
    </Status>
  ) : (
    <Status tone="UNKNOWN">{t("board.alarm.unknown")}</Status>
  );
}
