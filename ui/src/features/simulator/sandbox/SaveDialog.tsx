import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { readBase64, saveFile, type StepReport } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { DownloadOutcome } from "@/records/DownloadOutcome";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

import { recorded, type Scenario } from "../scenario";

interface Props {
  scenario: Scenario;
  seen: StepReport[];
  onClose: () => void;
}

export function SaveDialog({ scenario, seen, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const draft = useDraft(["sandbox", "save"], { about: scenario.about });
  const { about } = draft.value;
  const save = useMutation({
    mutationFn: async () => {
      const file = new Blob([recorded({ ...scenario, about }, seen)]);
      const part = { name: "scenario.json", mediaType: "application/json", sizeBytes: file.size };
      return saveFile({ ...part, data: await readBase64(file), more: null }, ask);
    },
    onSuccess: draft.forget,
  });
  const title = t("simulator.save.title");

  if (save.isSuccess) {
    const saved = { ...save.data, path: save.data.path ?? save.data.name };
    return <DownloadOutcome title={title} saved={saved} onClose={onClose} />;
  }
  return (
    <FormDialog
      draft={draft}
      title={title}
      action={t("simulator.save.action")}
      progress={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Field
        autoFocus
        label={t("simulator.save.about")}
        value={about}
        onChange={(about) => draft.edit({ about })}
      />
      <p className="soft">{t("simulator.save.expects")}</p>
      <Notice tone="UNKNOWN">{t("simulator.save.health")}</Notice>
    </FormDialog>
  );
}
