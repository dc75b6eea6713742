import "./link.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import type { CutOff } from "@/session/follow";
import { age } from "@/time/age";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

export function CutOffBanner({ cutOff: { sinceMs, busy } }: { cutOff: CutOff }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  return (
    <div className="cut-off">
      <Icon name="warning" />
      <p role="alert">
        <strong>{t(busy ? "link.cutOff.busy" : "link.cutOff.silent")}</strong>{" "}
        {t("link.cutOff.advice")}
      </p>
      {/* Outside the alert, which would be read out at every tick. */}
      <strong role="timer">
        {t("link.cutOff.age", {
          age: age(sinceMs, now),
          time: format.moment(new Date(sinceMs).toISOString(), now),
        })}
      </strong>
    </div>
  );
}
