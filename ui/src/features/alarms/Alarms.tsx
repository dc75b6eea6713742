import "./alarms.css";

import { Link } from "@tanstack/react-router";
import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Icon, type IconName } from "@/components/Icon";
import { useSession } from "@/session/SessionProvider";

import { AcceptAlarm } from "./AcceptAlarm";
import { useAlarms } from "./useAlarms";

/** What the whole site must know, above every screen. None of it can be dismissed. */
export function Alarms({ onStoreAccepted }: { onStoreAccepted: () => void }): ReactElement {
  const { t } = useTranslation();
  const { mayAdminister } = useSession();
  const { unverified, storeAlarm, clockAlarm } = useAlarms();

  return (
    <>
      {unverified.length > 0 && (
        <Alarm icon="warning">
          <p>
            <strong>{t("alarms.unverified", { count: unverified.length })}</strong>{" "}
            {t("alarms.unverifiedAdvice")}
          </p>
          {unverified.map(({ executionId, permitId }) => (
            <Link key={executionId} to="/inbox/executions/$executionId" params={{ executionId }}>
              {t("alarms.open", { permit: permitId })}
            </Link>
          ))}
        </Alarm>
      )}
      {storeAlarm !== null && (
        <Alarm icon="warning">
          <p>{storeAlarm}</p>
          {mayAdminister && (
            <AcceptAlarm kind="store" alarm={storeAlarm} onAccepted={onStoreAccepted} />
          )}
        </Alarm>
      )}
      {clockAlarm !== null && (
        <Alarm icon="clock">
          <p>{clockAlarm}</p>
          {mayAdminister && <AcceptAlarm kind="clock" alarm={clockAlarm} />}
        </Alarm>
      )}
    </>
  );
}

function Alarm({ icon, children }: { icon: IconName; children: ReactNode }): ReactElement {
  return (
    <div className="alarm" role="alert">
      <Icon name={icon} />
      {children}
    </div>
  );
}
