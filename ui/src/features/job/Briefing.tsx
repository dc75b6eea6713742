import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { Radios } from "@/components/Radios";
import { ChangeDialog } from "@/records/ChangeDialog";
import type { Job } from "@/records/job/useJob";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

import { asOption, nameOf, useActsFor } from "./crew";
import type { JobDialogProps } from "./dialogProps";
import { Hazards } from "./Hazards";
import { stillTicked, Ticks } from "./Ticks";

/** `children` come first, to say how the permit stands. */
export function AcceptDialog(props: JobDialogProps & { children?: ReactNode }): ReactElement {
  const { job, onClose, children } = props;
  const { t } = useTranslation();
  const { seesOwn } = useSession();
  const draft = useDraft<{ by?: string; ticked: string[]; noticed: string }>(["accept", job.id], {
    ticked: [],
    noticed: "",
  });
  const takers = job.crew.filter(useActsFor()).map(asOption);
  const by = seesOwn ? takers[0]?.value : draft.value.by;
  const briefed = stillTicked(job.crew, draft.value.ticked);
  return (
    <ChangeDialog
      draft={draft}
      title={t("permit.accept.title", { permit: job.id })}
      action={t("permit.accept.action")}
      unready={briefed.length === 0 ? t("job.briefing.nobody") : undefined}
      change={() => ({
        type: "workPermit.accept",
        id: job.id,
        by: by ?? "",
        briefed,
        noticed: draft.value.noticed.trim() || undefined,
      })}
      onClose={onClose}
    >
      {children}
      <Hazards job={job} />
      <Ticks
        label={t("job.briefing.who")}
        people={job.crew}
        ticked={briefed}
        onChange={(ticked) => draft.edit({ ticked })}
      />
      <Radios
        label={t("permit.accept.by")}
        options={takers}
        value={by}
        onChange={(by) => draft.edit({ by })}
      />
      <Field
        optional
        multiline
        label={t("job.briefing.noticed")}
        hint={t("job.briefing.noticedHint")}
        value={draft.value.noticed}
        onChange={(noticed) => draft.edit({ noticed })}
      />
      <p className="soft small">{t("permit.accept.consequence")}</p>
    </ChangeDialog>
  );
}

/** Those who missed the briefing at acceptance, or joined after it. */
export function Unbriefed({ job }: { job: Job }): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const names = job.crew.filter(({ isBriefed }) => !isBriefed).map(nameOf);
  const offer = job.may.includes("briefing.record") && (
    <Button isDisabled={!job.isCurrent} onPress={() => setOpen(true)}>
      {t("job.briefing.offer")}
    </Button>
  );
  return (
    <>
      {job.permit.status === "ACCEPTED" && names.length > 0 && (
        <Notice tone="UNKNOWN" action={offer}>
          {t("job.briefing.missing", { names: names.join(", ") })}
        </Notice>
      )}
      {open && <BriefingDialog job={job} onClose={() => setOpen(false)} />}
    </>
  );
}

function BriefingDialog({ job, onClose }: JobDialogProps): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ ticked: string[] }>(["briefing", job.id], { ticked: [] });
  // As it was on opening, since one's own change shows before its request ends.
  const [people] = useState(job.crew.filter(({ isBriefed }) => !isBriefed));
  const briefed = stillTicked(people, draft.value.ticked);
  return (
    <ChangeDialog
      draft={draft}
      title={t("job.briefing.title", { permit: job.id })}
      action={t("job.briefing.action")}
      unready={briefed.length === 0 ? t("job.briefing.nobody") : undefined}
      change={() => ({ type: "briefing.record", permitId: job.id, briefed })}
      onClose={onClose}
    >
      <Hazards job={job} />
      <Ticks
        label={t("job.briefing.who")}
        people={people}
        ticked={briefed}
        onChange={(ticked) => draft.edit({ ticked })}
      />
    </ChangeDialog>
  );
}
