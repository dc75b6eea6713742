import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Radios } from "@/components/Radios";
import { ChangeDialog } from "@/records/ChangeDialog";
import type { Job } from "@/records/job/useJob";
import { PersonPicker, type Picked } from "@/records/people/PersonPicker";
import { useDraft } from "@/session/useDraft";

import { nameOf } from "./crew";
import type { JobDialogProps } from "./dialogProps";
import { useSigners } from "./useSigners";

export function Replace({ job }: { job: Job }): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <>
      {job.may.includes("workPermit.replace") && (
        <Button variant="link" onPress={() => setOpen(true)}>
          {t("job.replace.offer")}
        </Button>
      )}
      {open && <ReplaceDialog job={job} onClose={() => setOpen(false)} />}
    </>
  );
}

function ReplaceDialog({ job, onClose }: JobDialogProps): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ leaves?: string; joins?: Picked }>(["replace", job.id], {});
  const { leaves, joins } = draft.value;
  const { signers, fields } = useSigners(1);
  return (
    <ChangeDialog
      draft={draft}
      title={t("job.replace.title", { permit: job.id })}
      action={t("job.replace.action")}
      signers={signers}
      change={() => ({
        type: "workPermit.replace",
        id: job.id,
        leaves: leaves ?? "",
        joins: joins?.id ?? "",
      })}
      onClose={onClose}
    >
      <Radios
        label={t("job.replace.leaves")}
        options={job.crew.map((member) => ({
          value: member.employeeId,
          label: `${nameOf(member)} (${member.roles.join(", ")})`,
        }))}
        value={leaves}
        onChange={(leaves) => draft.edit({ leaves })}
      />
      <PersonPicker
        label={t("job.replace.joins")}
        value={joins}
        onChange={(joins) => draft.edit({ joins })}
      />
      <p>{t("job.replace.consequence")}</p>
      {fields}
    </ChangeDialog>
  );
}
