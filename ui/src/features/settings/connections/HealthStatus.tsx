import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Health, Tone } from "@/backend";
import type { IconName } from "@/components/Icon";
import { Status } from "@/components/Status";

const LOOKS: Record<Health, { tone: Tone; icon: IconName }> = {
  HEALTHY: { tone: "NORMAL", icon: "check" },
  DEGRADED: { tone: "UNKNOWN", icon: "warning" },
  UNAVAILABLE: { tone: "FAILED", icon: "cross" },
};

export function HealthStatus({ health }: { health: Health }): ReactElement {
  const { t } = useTranslation();
  return <Status {...LOOKS[health]}>{t(`connections.health.${health}`)}</Status>;
}
