import "./watch.css";

import { Link } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AlertView } from "@/backend";
import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";
import { ErrorNotice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { SuspendDialog } from "@/records/permits/SuspendDialog";
import { useChange } from "@/records/queries";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

interface Props {
  alerts: AlertView[];
  place: "banner" | "inbox" | "permit";
}

/** The dialog belongs to the list, so it stays if its alert goes while the reason is typed. */
export function AlertList({ alerts, place }: Props): ReactElement {
  const { t } = useTranslation();
  const [suspending, setSuspending] = useState<AlertView | null>(null);
  return (
    <>
      {alerts.length > 0 && (
        <section className="alerts" data-place={place} aria-label={t(`watch.place.${place}`)}>
          {alerts.map((alert) => (
            <Alert
              key={alert.id}
              alert={alert}
              place={place}
              onSuspend={() => setSuspending(alert)}
            />
          ))}
        </section>
      )}
      {suspending !== null && (
        <SuspendDialog
          id={suspending.permitId}
          suggested={suspending.message}
          onClose={() => setSuspending(null)}
        />
      )}
    </>
  );
}

function Alert({
  alert,
  place,
  onSuspend,
}: Pick<Props, "place"> & { alert: AlertView; onSuspend: () => void }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const acknowledge = useChange();
  const { id, permitId, tone, clearedAt, acknowledgedBy } = alert;
  const banner = place === "banner";
  const notes = [
    format.moment(alert.raisedAt, now),
    clearedAt !== null && t("watch.cleared", { when: format.moment(clearedAt, now) }),
    acknowledgedBy !== null && t("watch.acknowledged", { name: acknowledgedBy }),
  ];
  return (
    <div
      className={banner ? "alarm" : "alert"}
      data-tone={tone}
      role={banner ? "alert" : undefined}
    >
      {banner && <Icon name={tone === "FAILED" ? "warning" : "question"} />}
      <p>
        {banner ? <strong>{alert.title}.</strong> : <Status tone={tone}>{alert.title}.</Status>}{" "}
        {/* The alert that the open permits cannot be listed has no permit to link to. */}
        {place !== "permit" && permitId !== "" && (
          <>
            <Link
              to="/permits/$permitId"
              params={{ permitId }}
              title={alert.permitTitle ?? undefined}
            >
              {permitId}
            </Link>
            {": "}
          </>
        )}
        {alert.message} <span className="small">({notes.filter(Boolean).join(" · ")})</span>
      </p>
      {alert.maySuspend && (
        <Button variant="link" onPress={onSuspend}>
          {t("watch.suspend", { permit: permitId })}
        </Button>
      )}
      {alert.mayAcknowledge && acknowledgedBy === null && (
        <Button
          variant="link"
          isPending={acknowledge.isPending}
          onPress={() => acknowledge.mutate({ type: "alert.acknowledge", id })}
        >
          {t("watch.acknowledge")}
        </Button>
      )}
      <ErrorNotice error={acknowledge.error} />
    </div>
  );
}
