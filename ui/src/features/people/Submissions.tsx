import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { RecordKind, Submission } from "@/backend";
import { Button } from "@/components/Button";
import { Facts } from "@/components/Facts";
import { ListDialog } from "@/components/ListDialog";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Paged } from "@/components/Paged";
import { Empty, Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { Attach, AttachmentsLink } from "@/records/attachments/Attachments";
import { ReasonChange } from "@/records/ChangeDialog";
import { FieldFacts } from "@/records/described/FieldValue";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useChange } from "@/records/queries";
import { useDescription } from "@/session/description";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";
import { useFormat } from "@/time/useFormat";

/** For an officer: what contractors have sent, which counts for nothing until it is confirmed. */
export function SubmissionsNotice(): ReactElement {
  const { t } = useTranslation();
  const count = useInbox().query.data?.submissions ?? 0;
  const [open, setOpen] = useState(false);
  return (
    <>
      {count > 0 && (
        <Notice tone="NORMAL" icon="people">
          {t("own.sent.count", { count })}{" "}
          <Button variant="link" onPress={() => setOpen(true)}>
            {t("own.sent.review")}
          </Button>
        </Notice>
      )}
      {open && (
        <ListDialog title={t("own.sent.title")} onClose={() => setOpen(false)}>
          <p className="soft">{t("own.sent.about")}</p>
          <Submissions />
        </ListDialog>
      )}
    </>
  );
}

export function Submissions(): ReactElement {
  const { t } = useTranslation();
  const { kinds } = useDescription();
  const query = useAnswer({ type: "submissions" });
  if (query.isError) return <Failure error={query.error} onRetry={query.refetch} />;
  if (query.isPending) return <Loading />;
  if (query.data.length === 0) return <Empty>{t("own.sent.none")}</Empty>;
  return (
    <Paged items={query.data} size={20}>
      {(page) => (
        <ul className="divided">
          {page.map((sent) => (
            <li key={sent.id}>
              <Sent sent={sent} kind={kinds.find(({ plural }) => plural === sent.kind)} />
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function Sent({ sent, kind }: { sent: Submission; kind: RecordKind | undefined }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { mayChange } = useSession();
  const confirm = useChange();
  const [declining, setDeclining] = useState(false);
  const { id, employeeId, record, remark, declinedBecause } = sent;
  const title = [sent.name ?? employeeId, kind?.label].filter(Boolean).join(" · ");
  const decides = mayChange.includes("submission.confirm");
  const to = kind?.plain === true &&
    employeeId !== null && { kind: sent.kind, owner: employeeId, record: id };
  return (
    <div className="stack tight" role="group" aria-label={title}>
      <div>
        <strong>{title}</strong>
        <p className="soft small">{[sent.firm, sent.by, format.dateTime(sent.at)].join(" · ")}</p>
      </div>
      {declinedBecause !== null && (
        <Status tone="FAILED">{t("own.sent.declined", { reason: declinedBecause })}</Status>
      )}
      {remark !== null && <Notice tone="CONFLICT">{remark}</Notice>}
      <Facts>
        <FieldFacts
          fields={kind?.fields.filter(({ name }) => name !== "employeeId" && name in record) ?? []}
          values={record}
        />
      </Facts>
      <div className="row links end">
        {decides ? (
          <>
            {to && <AttachmentsLink of="person" to={to} may={[]} title={title} />}
            <Button variant="link" onPress={() => setDeclining(true)}>
              {t("own.sent.decline.offer")}
            </Button>
            <Button
              isPending={confirm.isPending}
              onPress={() => confirm.mutate({ type: "submission.confirm", id })}
            >
              {t("plant.confirm.action")}
            </Button>
          </>
        ) : (
          declinedBecause === null && (
            <>
              <Status tone="UNKNOWN" icon="clock">
                {t("own.sent.waiting")}
              </Status>
              {to && <Attach to={to} />}
            </>
          )
        )}
      </div>
      <ErrorNotice error={confirm.error} />
      {declining && (
        <ReasonChange
          draftKey={["decline", id]}
          variant="danger"
          title={title}
          action={t("own.sent.decline.action")}
          consequence={t("own.sent.decline.consequence")}
          change={(reason) => ({ type: "submission.decline", id, reason })}
          onClose={() => setDeclining(false)}
        />
      )}
    </div>
  );
}
