import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ask, type BackupSource, hasCode, type Restored, type SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useLanguage } from "@/i18n";
import type { RestoreFrom } from "@/session/SessionProvider";
import { createFormat } from "@/time/format";

import { RestoreSecret } from "./RestoreSecret";
import { StepForm } from "./StepForm";
import { upload } from "./upload";

type Kept = Exclude<RestoreFrom, "file">;
type Chosen = Kept | File;

interface Props {
  /** Null for a file that is still to be chosen. */
  kept: Kept | null;
  onRestored: (site: SiteView) => unknown;
  onBack: () => void;
}

export function Restore({ kept, onRestored, onBack }: Props): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  const [admin, setAdmin] = useState({ user: "", passphrase: "" });
  /** The share of the file that has been sent, while it is being sent. */
  const [sent, setSent] = useState<number | null>(null);
  const sending = useRef<AbortController>(null);

  /** Only a wrong passphrase leaves an upload in place for another try. */
  const uploaded = useRef<string>(null);

  async function source(backup: Chosen): Promise<BackupSource> {
    if (!(backup instanceof File)) {
      return { type: "kept", tenant: backup.site.tenant, name: backup.backup.name };
    }
    if (uploaded.current === null) {
      sending.current = new AbortController();
      setSent(0);
      const { signal } = sending.current;
      uploaded.current = await upload(backup, setSent, signal).finally(() => setSent(null));
    }
    return { type: "uploaded", upload: uploaded.current };
  }

  const examine = useMutation({
    mutationFn: async (backup: Chosen) => {
      uploaded.current = null;
      return ask({ type: "examineBackup", from: await source(backup) });
    },
  });
  const restore = useMutation({
    mutationFn: async (backup: Chosen | undefined) => {
      if (backup === undefined) throw new Error(t("backups.restore.noFile"));
      return ask({ type: "restore", from: await source(backup), admin });
    },
    onError: (error) => {
      if (!hasCode(error, "AUTHENTICATION_FAILED")) uploaded.current = null;
      setAdmin({ ...admin, passphrase: "" });
    },
  });
  const { variables: chosen, mutate: choose } = examine;
  const isPending = examine.isPending || restore.isPending;
  const doing = examine.isPending ? "examining" : "working";

  useEffect(() => {
    if (kept !== null) choose(kept);
  }, [kept, choose]);

  function chooseFile(file: File | undefined): void {
    if (file === undefined) return;
    restore.reset();
    choose(file);
  }

  if (restore.isSuccess) return <Outcome restored={restore.data} onRead={onRestored} />;
  return (
    <StepForm
      variant="danger"
      title={t("backups.restore.title")}
      action={t("backups.restore.action")}
      progress={{ isPending, error: examine.error ?? restore.error }}
      onSubmit={() => (examine.isError ? choose(examine.variables) : restore.mutate(chosen))}
      onBack={onBack}
    >
      {kept === null ? (
        <div className="row">
          <FileTrigger onSelect={(files) => chooseFile(files?.[0])}>
            <Button isDisabled={isPending}>{t("backups.restore.choose")}</Button>
          </FileTrigger>
          <strong role="status">{chosen instanceof File && chosen.name}</strong>
        </div>
      ) : (
        <strong>
          {t("backups.restore.of", {
            site: kept.site.name,
            when: createFormat(language, kept.site.timeZone).exact(kept.backup.at),
          })}
        </strong>
      )}
      <Notice tone="UNKNOWN">{t("backups.restore.consequence")}</Notice>
      {examine.isSuccess && (
        <RestoreSecret facts={examine.data} value={admin} onChange={setAdmin} />
      )}
      {isPending && (
        <div className="progress">
          <label>
            {t(`backups.restore.${sent === null ? doing : "sending"}`)}
            <progress value={sent ?? undefined} />
          </label>
          {sent !== null && (
            <Button onPress={() => sending.current?.abort(new Error(t("backups.restore.stopped")))}>
              {t("common.cancel")}
            </Button>
          )}
        </div>
      )}
    </StepForm>
  );
}

function Outcome(props: { restored: Restored; onRead: (site: SiteView) => unknown }): ReactElement {
  const { site, remarks } = props.restored;
  const [first, ...rest] = remarks;
  const { t } = useTranslation();
  return (
    <>
      <h1>{t("backups.restore.done", { site: site.name })}</h1>
      <div className="stack" role="alert">
        {first !== undefined && <Notice tone="UNKNOWN">{first}</Notice>}
        <ul className="divided restore-remarks">
          {rest.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      </div>
      {/* Not focused: a long list would scroll away, and a second Enter would skip it unread. */}
      <div className="row end">
        <Button variant="primary" onPress={() => void props.onRead(site)}>
          {t("signIn.toSignIn")}
        </Button>
      </div>
    </>
  );
}
