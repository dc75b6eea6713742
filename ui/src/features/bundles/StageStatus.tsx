import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Stage, Tone } from "@/backend";
import type { IconName } from "@/components/Icon";
import { Status } from "@/components/Status";

const LOOKS: Record<Stage, { tone: Tone; icon: IconName }> = {
  DRAFT: { tone: "NORMAL", icon: "records" },
  TESTING: { tone: "FAILED", icon: "cross" },
  EVALUATING: { tone: "UNKNOWN", icon: "clock" },
  APPROVED: { tone: "UNKNOWN", icon: "clock" },
  CANARY: { tone: "UNKNOWN", icon: "search" },
  ACTIVE: { tone: "DONE", icon: "check" },
  DEPRECATED: { tone: "NORMAL", icon: "previous" },
  RETIRED: { tone: "NORMAL", icon: "dash" },
};

export function StageStatus({ stage }: { stage: Stage }): ReactElement {
  const { t } = useTranslation();
  return <Status {...LOOKS[stage]}>{t(`bundles.stage.${stage}`)}</Status>;
}
