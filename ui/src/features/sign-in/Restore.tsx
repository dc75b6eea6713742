import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ask, type BackupSource, type Restored, type SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useLanguage } from "@/i18n";
import { CredentialFields } from "@/records/accounts/CredentialFields";
import type { RestoreFrom } from "@/session/SessionProvider";
import { createFormat } from "@/time/format";

import { StepForm } from "./StepForm";
import { upload } from "./upload";

interface Props {
  /** Null for a file that is still to be chosen. */
  kept: Exclude<RestoreFrom, "file"> | null;
  onRestored: (site: SiteView) => unknown;
  onBack: () => void;
}

export function Restore({ kept, onRestored, onBack }: Props): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  const [file, setFile] = useState<File | null>(null);
  const [admin, setAdmin] = useState({ user: "", passphrase: "" });
  /** The share of the file that has been sent, while it is being sent. */
  const [sent, setSent] = useState<number | null>(null);
  const sending = useRef<AbortController>(null);

  async function source(): Promise<BackupSource> {
    if (kept !== null) return { type: "kept", tenant: kept.site.tenant, name: kept.backup.name };
    if (file === null) throw new Error(t("backups.restore.noFile"));
    sending.current = new AbortController();
    setSent(0);
    const id = await upload(file, setSent, sending.current.signal).finally(() => setSent(null));
    return { type: "uploaded", upload: id };
  }

  const restore = useMutation({
    mutationFn: async () => ask({ type: "restore", from: await source(), admin }),
    onError: () => setAdmin({ ...admin, passphrase: "" }),
  });

  if (restore.isSuccess) return <Outcome restored={restore.data} onRead={onRestored} />;
  return (
    <StepForm
      variant="danger"
      title={t("backups.restore.title")}
      action={t("backups.restore.action")}
      progress={restore}
      onSubmit={restore.mutate}
      onBack={onBack}
    >
      {kept === null ? (
        <div className="row">
          <FileTrigger onSelect={(files) => setFile(files?.[0] ?? file)}>
            <Button isDisabled={restore.isPending}>{t("backups.restore.choose")}</Button>
          </FileTrigger>
          <strong role="status">{file?.name}</strong>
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
      <p className="soft">{t("backups.restore.who")}</p>
      <CredentialFields
        labels={{ user: t("backups.restore.admin"), passphrase: t("common.passphrase") }}
        value={admin}
        onChange={setAdmin}
      />
      {restore.isPending && (
        <div className="progress">
          <label>
            {t(sent === null ? "backups.restore.working" : "backups.restore.sending")}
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
  const { t } = useTranslation();
  return (
    <>
      <h1>{t("backups.restore.done", { site: site.name })}</h1>
      {remarks.map((remark) => (
        <Notice key={remark} tone="UNKNOWN" role="alert">
          {remark}
        </Notice>
      ))}
      <div className="row end">
        <Button autoFocus variant="primary" onPress={() => void props.onRead(site)}>
          {t("signIn.toSignIn")}
        </Button>
      </div>
    </>
  );
}
