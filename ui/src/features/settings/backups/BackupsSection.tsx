import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Backup, type Backups, isUnanswered, newCallId } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Failure, Loading } from "@/components/States";
import { Table } from "@/components/Table";
import { DownloadButton } from "@/records/DownloadButton";
import { REFRESH_MS } from "@/records/queries";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";
import { useFormat } from "@/time/useFormat";

import { ScheduleDialog, ScheduleFacts } from "./ScheduleDialog";

export function BackupsSection(): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const query = useAnswer({ type: "backups" }, { refetchInterval: REFRESH_MS });
  // One call id makes one backup, so it is kept while its outcome is unknown.
  const [id, setId] = useState(newCallId);
  const backUp = useMutation({
    mutationFn: () => ask({ type: "backUpNow" }, { id }),
    onSettled: (_, error) => {
      if (!isUnanswered(error)) setId(newCallId());
      return queries.invalidateQueries({ queryKey: ["backups"] });
    },
  });
  const own = query.data?.inCluster === false ? query.data : null;

  return (
    <section className="stack" aria-label={t("settings.backups")}>
      <header>
        <div>
          <h2>{t("settings.backups")}</h2>
          <p className="soft">{t("backups.about")}</p>
        </div>
        <div className="row end">
          <DownloadButton what={{ type: "backup" }}>{t("backups.download")}</DownloadButton>
          {own && (
            <Button variant="primary" isPending={backUp.isPending} onPress={() => backUp.mutate()}>
              {t("backups.now")}
            </Button>
          )}
        </div>
      </header>
      <ErrorNotice error={backUp.error} />
      {backUp.isSuccess && (
        <Notice tone="DONE" icon="check" role="status">
          {t("backups.made")}
        </Notice>
      )}
      {query.isPending && <Loading />}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.data?.inCluster && <p>{t("backups.inCluster")}</p>}
      {own && <Schedule backups={own} />}
      {own && <Kept kept={own.kept} />}
    </section>
  );
}

function Schedule({ backups }: { backups: Backups }): ReactElement {
  const { t } = useTranslation();
  const [editing, setEditing] = useState(false);
  const { everyHours, problem } = backups;
  return (
    <Section
      title={t("backups.schedule")}
      action={<Button onPress={() => setEditing(true)}>{t("backups.edit")}</Button>}
    >
      {problem !== null && (
        <Notice tone="FAILED" role="alert">
          {problem}
        </Notice>
      )}
      {everyHours === 0 && <Notice tone="UNKNOWN">{t("backups.off")}</Notice>}
      <ScheduleFacts backups={backups} />
      {editing && <ScheduleDialog from={backups} onClose={() => setEditing(false)} />}
    </Section>
  );
}

/** Restoring ends every sign-in, so it signs out first and goes on from the sign-in screen. */
function Kept({ kept }: { kept: Backup[] }): ReactElement {
  const { t } = useTranslation();
  const { leave, link, site } = useSession();
  const format = useFormat();
  const restoring = t(link.maySetUp ? "backups.restore.signsOut" : "link.restoreThere");
  const fromFile = link.maySetUp && (
    <Button onPress={() => leave("chosen", "file")}>{t("backups.restore.fromFile")}</Button>
  );
  const restore = (backup: Backup): ReactElement => (
    <Button variant="link" onPress={() => leave("chosen", { site, backup })}>
      {t("backups.restore.offer")}
    </Button>
  );
  return (
    <Section title={t("backups.kept")} action={fromFile}>
      <p className="soft">{kept.length === 0 ? t("backups.none") : restoring}</p>
      {kept.length > 0 && (
        <Table
          pageSize={20}
          items={kept}
          columns={[
            [t("backups.at"), ({ at }) => <time dateTime={at}>{format.exact(at)}</time>],
            [t("backups.file"), ({ name }) => name],
            [t("backups.size"), ({ sizeBytes }) => `${format.mean(sizeBytes / 1_000_000)} MB`],
          ]}
          actions={link.maySetUp ? restore : undefined}
        />
      )}
    </Section>
  );
}
