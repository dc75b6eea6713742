import "./job.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Radios } from "@/components/Radios";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { ChangeDialog } from "@/records/ChangeDialog";
import type { Job } from "@/records/job/useJob";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { asOption, useActsFor } from "./crew";
import type { JobDialogProps } from "./dialogProps";
import { span } from "./span";

/** Rounded up, so that the watch is never told to leave early. */
const ROUND_UP_MS = 59_999;

export function FireWatch({ job }: { job: Job }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow() + job.offsetMs;
  const [open, setOpen] = useState(false);
  if (job.fireWatch === null) return null;
  const { since, until, inspectedAt, inspectedBy } = job.fireWatch;
  const leftMs = Date.parse(until) - Math.max(now, Date.parse(job.at));

  return (
    <Section title={t("job.fireWatch.title")}>
      {inspectedAt === null ? (
        <>
          <p className="job-figure">
            <Status tone="UNKNOWN" icon={leftMs > 0 ? "clock" : "eye"}>
              {leftMs > 0
                ? t("job.fireWatch.left", { span: span(leftMs + ROUND_UP_MS) })
                : t("job.fireWatch.due")}
            </Status>
          </p>
          <p>
            {t("job.fireWatch.period", {
              since: format.moment(since, now),
              until: format.moment(until, now),
            })}
          </p>
          {leftMs <= 0 && job.may.includes("workPermit.inspect") && (
            <Button variant="primary" isDisabled={!job.isCurrent} onPress={() => setOpen(true)}>
              {t("job.fireWatch.offer")}
            </Button>
          )}
        </>
      ) : (
        <Status tone="NORMAL" icon="check">
          {[t("job.fireWatch.done", { time: format.moment(inspectedAt, now) }), inspectedBy]
            .filter(Boolean)
            .join(" · ")}
        </Status>
      )}
      {open && <InspectDialog job={job} onClose={() => setOpen(false)} />}
    </Section>
  );
}

function InspectDialog({ job, onClose }: JobDialogProps): ReactElement {
  const { t } = useTranslation();
  const watchers = job.crew.filter(({ isFireWatch }) => isFireWatch);
  // A permit that was issued on paper may list no watcher.
  const options = (watchers.length > 0 ? watchers : job.crew).filter(useActsFor()).map(asOption);
  const [by, setBy] = useState(options.length === 1 ? options[0]?.value : undefined);
  return (
    <ChangeDialog
      title={t("job.fireWatch.inspection", { permit: job.id })}
      action={t("job.fireWatch.action")}
      unready={options.length === 0 ? t("job.fireWatch.notYours") : undefined}
      change={() => ({ type: "workPermit.inspect", id: job.id, by: by ?? "" })}
      onClose={onClose}
    >
      <p>{t("job.fireWatch.consequence")}</p>
      <Radios label={t("job.fireWatch.by")} options={options} value={by} onChange={setBy} />
    </ChangeDialog>
  );
}
