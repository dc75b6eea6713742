import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { Releases } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { FIRST_FILE } from "@/records/bundles/files";
import { loadFiles } from "@/records/bundles/load";

import { BundleName } from "../BundleName";
import { ProposeDialog } from "./ProposeDialog";
import { SettingsDialog } from "./SettingsDialog";

/** The ways to propose a bundle: change settings, load a folder, or take the shipped upgrade. */
export function Proposing({ rollouts }: { rollouts: Releases }): ReactElement {
  const { t } = useTranslation();
  const { mayPropose, upgrade } = rollouts;
  const [open, setOpen] = useState<"settings" | "shipped" | null>(null);
  const folder = useMutation({ mutationFn: (picked: File[]) => loadFiles(picked, {}, FIRST_FILE) });
  const close = (): void => setOpen(null);

  return (
    <>
      {mayPropose ? (
        <div className="stack tight">
          <Button onPress={() => setOpen("settings")}>{t("bundles.settings.offer")}</Button>
          <FileTrigger
            acceptDirectory
            onSelect={(picked) => picked !== null && folder.mutate([...picked])}
          >
            <Button isPending={folder.isPending}>{t("bundles.propose.folder")}</Button>
          </FileTrigger>
        </div>
      ) : (
        <p className="soft">{t("bundles.who.propose")}</p>
      )}
      <ErrorNotice error={folder.error} />
      {upgrade !== null && (
        <Notice tone="UNKNOWN" icon="info">
          <p>
            {t("bundles.upgrade.notice")} <BundleName bundle={upgrade} />
          </p>
          {mayPropose && (
            <Button variant="link" onPress={() => setOpen("shipped")}>
              {t("bundles.upgrade.offer")}
            </Button>
          )}
        </Notice>
      )}
      {open === "settings" && <SettingsDialog onClose={close} />}
      {open === "shipped" && (
        <ProposeDialog proposal={{ type: "shipped" }} onClose={close}>
          <p>{t("bundles.upgrade.about")}</p>
        </ProposeDialog>
      )}
      {folder.isSuccess && (
        <ProposeDialog
          proposal={{ type: "files", bundle: { files: folder.data } }}
          onClose={folder.reset}
        >
          <p>{t("bundles.propose.files", { count: Object.keys(folder.data).length })}</p>
        </ProposeDialog>
      )}
    </>
  );
}
