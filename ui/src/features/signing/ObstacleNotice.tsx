import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { NoSigning } from "@/records/NoSigning";

/**
 * Why an open dialog cannot sign. `lost`: a signature got no answer. `found`: it was recorded after
 * all.
 */
export type Obstacle = "outdated" | "lapsed" | "cutOff" | "lost" | "found";

export function ObstacleNotice({ obstacle }: { obstacle: Obstacle }): ReactElement {
  const { t } = useTranslation();
  if (obstacle === "cutOff") return <NoSigning role="alert" />;
  if (obstacle === "lapsed") {
    return (
      <Notice tone="FAILED" role="alert">
        {t("signing.lapsed")}
      </Notice>
    );
  }
  if (obstacle === "found") {
    return (
      <Notice tone="DONE" icon="check" role="alert">
        {t("link.found")}
      </Notice>
    );
  }
  return (
    <Notice tone="UNKNOWN" role="alert">
      {t(obstacle === "lost" ? "link.lost" : "signing.outdated")}
    </Notice>
  );
}
