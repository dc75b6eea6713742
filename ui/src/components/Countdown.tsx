import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { remaining } from "@/time/remaining";
import { useNow } from "@/time/useNow";

import { Status } from "./Status";

export const URGENCY_TONES = { calm: "NORMAL", urgent: "UNKNOWN", over: "FAILED" } as const;

export function Countdown({ until }: { until: string }): ReactElement {
  const { t } = useTranslation();
  const { minutes, urgency } = remaining(until, useNow());
  const left = minutes === 0 ? t("common.underAMinute") : t("common.minutesLeft", { minutes });
  return (
    <Status tone={URGENCY_TONES[urgency]} icon="clock">
      <time dateTime={until}>{urgency === "over" ? t("common.ranOut") : left}</time>
    </Status>
  );
}
