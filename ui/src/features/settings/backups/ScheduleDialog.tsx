import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Backups } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { useSession } from "@/session/SessionProvider";

const USUAL_HOURS = [1, 6, 12, 24, 168, 0];
const NAMED: Partial<Record<number, "never" | "hour" | "day" | "week">> = {
  0: "never",
  1: "hour",
  24: "day",
  168: "week",
};

export function useHowOften(): (hours: number) => string {
  const { t } = useTranslation();
  return (hours) => t(`backups.every.${NAMED[hours] ?? "hours"}`, { hours });
}

export function ScheduleDialog(props: { from: Backups; onClose: () => void }): ReactElement {
  const { from, onClose } = props;
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const howOften = useHowOften();
  const [hours, setHours] = useState(String(from.everyHours));
  const [keep, setKeep] = useState(String(from.keep));
  const [folder, setFolder] = useState<string | null>(null);
  const save = useMutation({
    mutationFn: () =>
      ask({
        type: "scheduleBackups",
        everyHours: Number(hours),
        keep: Number(keep),
        folder: folder?.trim() ?? null,
      }),
    onSettled: () => queries.invalidateQueries({ queryKey: ["backups"] }),
  });

  return (
    <FormDialog
      title={t("backups.schedule")}
      action={t("permit.save")}
      progress={save}
      onSubmit={() => save.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <div className="columns">
        <Select
          label={t("backups.howOften")}
          value={hours}
          options={[...new Set([...USUAL_HOURS, from.everyHours])].map((each) => ({
            value: String(each),
            label: howOften(each),
          }))}
          onChange={setHours}
        />
        <Field
          label={t("backups.keep")}
          hint={t("backups.keepHint")}
          inputMode="numeric"
          value={keep}
          validate={(text) => (/^[1-9]\d{0,3}$/.test(text.trim()) ? null : t("backups.notCount"))}
          onChange={setKeep}
        />
      </div>
      <Field
        mayBeEmpty
        label={t("backups.folder")}
        hint={t("backups.folderHint")}
        value={folder ?? from.folder}
        onChange={setFolder}
      />
    </FormDialog>
  );
}
