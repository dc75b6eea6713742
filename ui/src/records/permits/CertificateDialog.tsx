import { type ReactElement, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { type FilePart, readBase64, type SigningCertificate } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";

import { DownloadOutcome } from "../DownloadOutcome";
import { useDownload } from "../useDownload";

const MOST_KILOBYTES = 100;

interface Props {
  permit: string;
  print: (certificate: SigningCertificate) => Promise<FilePart>;
  onClose: () => void;
}

/** It keeps no draft: the file and its password last only as long as the dialog. */
export function CertificateDialog({ permit, print, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const [file, setFile] = useState<File>();
  const [password, setPassword] = useState("");
  const sign = useDownload(async () => {
    if (file === undefined) throw new Error(t("exports.certificate.none"));
    return print({ data: await readBase64(file), password });
  });
  const title = t("exports.certificate.title", { permit });

  function choose(chosen: File | undefined): void {
    if (chosen === undefined) return;
    sign.reset();
    setFile(chosen);
  }

  function forget(): void {
    setFile(undefined);
    setPassword("");
  }

  if (sign.isSuccess) return <DownloadOutcome title={title} saved={sign.data} onClose={onClose} />;
  const tooLarge = file !== undefined && file.size > MOST_KILOBYTES * 1_000;
  return (
    <FormDialog
      title={title}
      action={t("exports.certificate.action")}
      progress={sign}
      obstacle={
        tooLarge ? (
          <Notice tone="FAILED" role="alert">
            {t("exports.certificate.tooLarge", { name: file.name, most: MOST_KILOBYTES })}
          </Notice>
        ) : undefined
      }
      onSubmit={() => sign.mutate(undefined, { onSuccess: forget })}
      onClose={onClose}
    >
      <p>{t("exports.certificate.about")}</p>
      <div className="stack tight">
        <div className="row">
          <FileTrigger
            acceptedFileTypes={[".pfx", ".p12"]}
            onSelect={(files) => choose(files?.[0])}
          >
            <Button isDisabled={sign.isPending}>{t("exports.certificate.choose")}</Button>
          </FileTrigger>
        </div>
        <p role="status" className={file === undefined ? "soft small" : undefined}>
          {file === undefined ? t("exports.certificate.kinds") : <strong>{file.name}</strong>}
        </p>
      </div>
      <Field
        label={t("exports.certificate.password")}
        hint={t("exports.certificate.notKept")}
        type="password"
        autoComplete="off"
        mayBeEmpty
        value={password}
        onChange={setPassword}
      />
      <Notice tone="NORMAL">{t("exports.certificate.untried")}</Notice>
    </FormDialog>
  );
}
