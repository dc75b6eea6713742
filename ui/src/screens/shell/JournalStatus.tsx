import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Status } from "@/components/Status";
import { useVerification } from "@/features/verify/VerificationProvider";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

/** Shows only the last verification that was asked for, since each one reads the whole store. */
export function JournalStatus(): ReactElement {
  const { t } = useTranslation();
  const { mayVerify } = useSession();
  return (
    <div className="row">
      {mayVerify && (
        <Link className="link" to="/executions/verify">
          {t("shell.journal.verify")}
        </Link>
      )}
      <span role="status" className="row soft">
        <LastResult />
      </span>
    </div>
  );
}

function LastResult(): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { result, running, error } = useVerification();
  const alarm = useInbox().query.data?.storeAlarm ?? null;

  if (running) return <>{t("shell.journal.running")}</>;
  if (alarm === null && result?.unexpected === true) {
    return <Status tone="UNKNOWN">{t("verify.unexpected.title")}</Status>;
  }
  if (alarm !== null || result?.intact === false) {
    return <Status tone="FAILED">{t("shell.journal.broken")}</Status>;
  }
  if (error !== null) return <Status tone="UNKNOWN">{t("verify.unfinished")}</Status>;
  if (result === undefined) return <>{t("shell.journal.unverified")}</>;
  return (
    <Status tone="NORMAL" icon="check">
      {t("shell.journal.intact", {
        time: format.time(result.verifiedAt),
        entries: format.number(result.entries),
        signatures: format.number(result.signatures),
      })}
    </Status>
  );
}
