import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ChangeDialog } from "@/records/ChangeDialog";
import type { Job } from "@/records/job/useJob";
import { SignaturesAtStake } from "@/records/permits/SignaturesAtStake";

import type { JobDialogProps } from "./dialogProps";

/** The other permits on the same isolations, and the way to use what they have in place. */
export function Sharing({ job }: { job: Job }): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <>
      {job.sharing.map(({ permitId, status, points }) => (
        <p key={permitId} className="soft">
          {t("job.sharing.with", {
            permit: permitId,
            status: t(`permit.status.${status ?? "unknown"}`),
            points: points.join(", "),
          })}
        </p>
      ))}
      {job.shareable.length > 0 && job.may.includes("isolation.share") && (
        <div>
          <Button onPress={() => setOpen(true)}>{t("job.sharing.offer")}</Button>
        </div>
      )}
      {open && <ShareDialog job={job} onClose={() => setOpen(false)} />}
    </>
  );
}

function ShareDialog({ job, onClose }: JobDialogProps): ReactElement {
  const { t } = useTranslation();
  return (
    <ChangeDialog
      title={t("job.sharing.title", { permit: job.id })}
      action={t("job.sharing.action")}
      change={() => ({ type: "isolation.share", permitId: job.id })}
      onClose={onClose}
    >
      <SignaturesAtStake permit={job.id} />
      <ul className="divided">
        {job.shareable.map(({ point, permitId }) => (
          <li key={point}>
            <strong>{point}</strong>{" "}
            <span className="soft">{t("job.sharing.verifiedFor", { permit: permitId })}</span>
          </li>
        ))}
      </ul>
      <p>{t("job.sharing.consequence")}</p>
    </ChangeDialog>
  );
}
