import "./attachments.css";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { type AttachedTo, type Attachment, type Owner, readBase64 } from "@/backend";
import { Button } from "@/components/Button";
import { ListDialog } from "@/components/ListDialog";
import { ErrorNotice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";
import { useFormat } from "@/time/useFormat";

import { ReasonChange } from "../ChangeDialog";
import { DownloadButton } from "../DownloadButton";

const MOST_MEGABYTES = 20;
const TYPES = ["application/pdf", "image/png", "image/jpeg"];

interface Props {
  of: Owner;
  to: AttachedTo;
  /** The changes that this person may make. */
  may: string[];
}

function useAttached({ of, to }: Omit<Props, "may">): {
  files?: Attachment[];
  error: Error | null;
} {
  const { data, error } = useAnswer({ type: "attachments", of, owner: to.owner });
  return {
    error,
    files: data?.filter((file) => file.to.kind === to.kind && file.to.record === to.record),
  };
}

/** A record's files. They are only ever saved, and never shown in the page. */
export function Attachments({ of, to, may }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { files, error } = useAttached({ of, to });
  const [withdrawing, setWithdrawing] = useState<Attachment | null>(null);
  return (
    <Section
      title={t("attachments.title")}
      action={may.includes("attachment.add") && <Attach to={to} />}
    >
      <ErrorNotice error={error} />
      {files?.length === 0 && (
        <p className="soft">{t("attachments.none", { most: MOST_MEGABYTES })}</p>
      )}
      <ul className="divided attachments">
        {files?.map((file) => (
          <li key={file.id} className="row spread">
            <div>
              <DownloadButton
                variant="link"
                what={{
                  type: "attachment",
                  id: file.id,
                  person: file.health ? to.owner : undefined,
                }}
              >
                {file.name}
              </DownloadButton>
              <p className="soft small">
                {[
                  format.measure(Math.ceil(file.sizeBytes / 1000), "kB"),
                  file.by,
                  format.dateTime(file.at),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
              {file.health && <p className="soft small">{t("attachments.health")}</p>}
            </div>
            {may.includes("attachment.withdraw") && (
              <Button variant="link" onPress={() => setWithdrawing(file)}>
                {t("records.withdraw.offer")}
              </Button>
            )}
          </li>
        ))}
      </ul>
      {withdrawing !== null && (
        <ReasonChange
          draftKey={["withdraw", "attachment", withdrawing.id]}
          variant="danger"
          title={t("records.withdraw.title", { record: withdrawing.name })}
          action={t("records.withdraw.action")}
          consequence={t("attachments.withdrawal")}
          change={(reason) => ({ type: "attachment.withdraw", id: withdrawing.id, reason })}
          onClose={() => setWithdrawing(null)}
        />
      )}
    </Section>
  );
}

/** For a row of a list. */
export function AttachmentsLink({
  title,
  ...props
}: Props & { title: string }): ReactElement | null {
  const { t } = useTranslation();
  const count = useAttached(props).files?.length ?? 0;
  const [open, setOpen] = useState(false);
  if (count === 0 && !open && !props.may.includes("attachment.add")) return null;
  return (
    <>
      <Button variant="link" onPress={() => setOpen(true)}>
        {count === 0 ? t("attachments.open") : t("attachments.count", { count })}
      </Button>
      {open && (
        <ListDialog title={title} onClose={() => setOpen(false)}>
          <Attachments {...props} />
        </ListDialog>
      )}
    </>
  );
}

export function Attach({ to }: { to: AttachedTo }): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const attach = useMutation({
    mutationFn: async (file: File) => {
      const { name, size } = file;
      if (size > MOST_MEGABYTES * 2 ** 20)
        throw new Error(t("attachments.tooLarge", { name, most: MOST_MEGABYTES }));
      await ask({ type: "attach", to, name, data: await readBase64(file) });
      return name;
    },
    onSettled: () => queries.invalidateQueries(),
  });
  return (
    <>
      <FileTrigger
        acceptedFileTypes={TYPES}
        onSelect={(files) => files?.[0] && attach.mutate(files[0])}
      >
        <Button variant="link" isPending={attach.isPending}>
          {t("attachments.add")}
        </Button>
      </FileTrigger>
      {!attach.isIdle && !attach.isPending && (
        <div className="attach-outcome">
          <ErrorNotice error={attach.error} />
          {attach.isSuccess && (
            <p className="soft small" role="status">
              {t("attachments.added", { name: attach.data })}
            </p>
          )}
        </div>
      )}
    </>
  );
}
