import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Verification } from "@/backend";
import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { Modal } from "@/components/Modal";
import { Notice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

/** Verifying reads the whole chain, so it runs when asked, and says when that was. */
export function JournalStatus(): ReactElement {
  const { t } = useTranslation();
  const { ask, site } = useSession();
  const format = useFormat();
  const [detailed, setDetailed] = useState(false);
  const verify = useMutation({
    mutationFn: () => ask({ type: "verify", tenant: site.tenant }),
    onSuccess: ({ intact }) => setDetailed(!intact),
  });
  const result = verify.data;

  return (
    <div className="row">
      <Button variant="link" isPending={verify.isPending} onPress={() => verify.mutate()}>
        {t("shell.journal.verify")}
      </Button>
      <span role="status" className="row soft">
        {verify.isIdle && t("shell.journal.unverified")}
        {verify.isError && <Status tone="UNKNOWN">{verify.error.message}</Status>}
        {result?.intact === false && <Status tone="FAILED">{t("shell.journal.broken")}</Status>}
        {result?.intact === true && (
          <Status tone="NORMAL" icon="check">
            {t("shell.journal.intact", {
              time: format.time(new Date(verify.submittedAt).toISOString()),
              entries: format.number(result.entries),
              signatures: format.number(result.signatures),
            })}
          </Status>
        )}
      </span>
      {result !== undefined && (
        <Button variant="link" onPress={() => setDetailed(true)}>
          {t("shell.journal.details")}
        </Button>
      )}
      {result !== undefined && detailed && (
        <Report result={result} onClose={() => setDetailed(false)} />
      )}
    </div>
  );
}

function Report({ result, onClose }: { result: Verification; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { problem } = result;
  return (
    <Modal title={t("shell.journal.title")} onClose={onClose}>
      <div className="stack padded">
        {problem !== null && (
          <Notice tone="FAILED">
            {t("shell.journal.problemAt", { seq: problem.seq, message: problem.message })}
          </Notice>
        )}
        <Facts>
          <Fact label={t("shell.journal.entries")}>{format.number(result.entries)}</Fact>
          <Fact label={t("shell.journal.signatures")}>{format.number(result.signatures)}</Fact>
          <Fact label={t("shell.journal.head")}>
            <code>{result.head}</code>
          </Fact>
        </Facts>
        <div className="row end">
          <Button onPress={onClose}>{t("common.close")}</Button>
        </div>
      </div>
    </Modal>
  );
}
