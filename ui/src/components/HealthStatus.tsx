import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Health, Tone } from "@/backend";

import type { IconName } from "./Icon";
import { Status } from "./Status";

const LOOKS: Record<Health, { tone: Tone; icon: IconName }> = {
  HEALTHY: { tone: "NORMAL", icon: "check" },
  DEGRADED: { tone: "UNKNOWN", icon: "warning" },
  UNAVAILABLE: { tone: "FAILED", icon: "cross" },
  DISABLED: { tone: "UNKNOWN", icon: "dash" },
};

export function HealthStatus({ health }: { health: Health }): ReactElement {
  const { t } = useTranslation();
  return <Status {...LOOKS[health]}>{t(`common.health.${health}`)}</Status>;
}
