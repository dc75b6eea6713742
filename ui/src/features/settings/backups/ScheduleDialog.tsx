import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Backups } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

const USUAL_HOURS = [1, 6, 12, 24, 168, 0];
const NAMED: Partial<Record<number, "never" | "hour" | "day" | "week">> = {
  0: "never",
  1: "hour",
  24: "day",
  168: "week",
};

function useHowOften(): (hours: number) => string {
  const { t } = useTranslation();
  return (hours) => t(`backups.every.${NAMED[hours] ?? "hours"}`, { hours });
}

export function ScheduleFacts({ backups }: { backups: Backups }): ReactElement {
  const { t } = useTranslation();
  const howOften = useHowOften();
  return (
    <Facts>
      <Fact label={t("backups.howOften")}>{howOften(backups.everyHours)}</Fact>
      <Fact label={t("backups.keep")}>{backups.keep}</Fact>
      <Fact label={t("backups.folder")}>{backups.folder}</Fact>
    </Facts>
  );
}

export function ScheduleDialog(props: { from: Backups; onClose: () => void }): ReactElement {
  const { from, onClose } = props;
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const howOften = useHowOften();
  const now = JSON.stringify([from.everyHours, from.keep, from.folder]);
  const draft = useDraft(["backupSchedule"], {
    hours: String(from.everyHours),
    keep: String(from.keep),
    folder: null as string | null,
    was: now,
  });
  const { hours, keep, folder, was } = draft.value;
  const save = useMutation({
    mutationFn: () =>
      ask({
        type: "scheduleBackups",
        everyHours: Number(hours),
        keep: Number(keep),
        folder: folder?.trim() ?? null,
      }),
    onSuccess: draft.forget,
    onSettled: () => queries.invalidateQueries({ queryKey: ["backups"] }),
  });

  return (
    <FormDialog
      title={t("backups.schedule")}
      action={t("permit.save")}
      draft={draft}
      edited={{
        outdated: was !== now,
        now: <ScheduleFacts backups={from} />,
        onKeep: () => draft.edit({ was: now }),
      }}
      progress={save}
      onSubmit={() => save.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <div className="columns">
        <Select
          label={t("backups.howOften")}
          value={hours}
          options={[...new Set([...USUAL_HOURS, from.everyHours, Number(hours)])].map((each) => ({
            value: String(each),
            label: howOften(each),
          }))}
          onChange={(hours) => draft.edit({ hours })}
        />
        <Field
          label={t("backups.keep")}
          hint={t("backups.keepHint")}
          inputMode="numeric"
          value={keep}
          validate={(text) => (/^[1-9]\d{0,3}$/.test(text.trim()) ? null : t("backups.notCount"))}
          onChange={(keep) => draft.edit({ keep })}
        />
      </div>
      <Field
        mayBeEmpty
        label={t("backups.folder")}
        hint={t("backups.folderHint")}
        value={folder ?? from.folder}
        onChange={(folder) => draft.edit({ folder })}
      />
    </FormDialog>
  );
}
