import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import { useAlarms } from "@/features/alarms/useAlarms";
import { useUnacknowledged } from "@/features/watch/useUnacknowledged";

/** The banners that a dialog covers. They are only read here: closing the dialog loses nothing. */
export function AlertsInDialog(): ReactElement | null {
  const { t } = useTranslation();
  const { unverified, storeAlarm, clockAlarm } = useAlarms();
  const { shown, more } = useUnacknowledged();
  const alarms = [
    unverified.length > 0 ? t("alarms.unverified", { count: unverified.length }) : null,
    storeAlarm,
    clockAlarm,
  ].filter((alarm) => alarm !== null);
  if (alarms.length + shown.length === 0) return null;
  return (
    <div className="dialog-alerts" tabIndex={0} role="group" aria-label={t("watch.place.banner")}>
      {shown.map(({ id, tone, title, permitId, message }) => (
        <div key={id} className="alarm" data-tone={tone}>
          <Icon name={tone === "FAILED" ? "warning" : "question"} />
          <p>
            <strong>{title}.</strong> {permitId !== "" && `${permitId}: `}
            {message}
          </p>
        </div>
      ))}
      {more > 0 && <div className="alarm">{t("watch.more", { count: more })}</div>}
      {alarms.map((alarm) => (
        <div key={alarm} className="alarm">
          <Icon name="warning" />
          <p>{alarm}</p>
        </div>
      ))}
    </div>
  );
}
