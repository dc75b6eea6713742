import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";

import { pulse } from "./siren";
import type { Alarm } from "./useAlarm";

/** What stays under the thumb, wherever the page is scrolled to. */
export function Dock({ alarm, children }: { alarm: Alarm; children: ReactNode }): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="job-dock">
      {!alarm.isAudible && (
        // Any tap allows it. The button is for someone who has nothing else to tap.
        <Notice tone="UNKNOWN" action={<Button>{t("job.sound.allow")}</Button>}>
          {t("job.sound.off")}
        </Notice>
      )}
      <div className="job-dock-acts">
        {alarm.isRinging && <Silence alarm={alarm} />}
        {children}
      </div>
    </div>
  );
}

export function Silence({ alarm }: { alarm: Alarm }): ReactElement {
  const { t } = useTranslation();
  return <Button onPress={alarm.silence}>{t("job.sound.silence")}</Button>;
}

/** No page can tell that the volume is down. */
export function TrySound(): ReactElement {
  const { t } = useTranslation();
  return (
    <Button variant="link" onPress={pulse}>
      {t("job.sound.test")}
    </Button>
  );
}
