import "@/features/verify/verify.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Empty } from "@/components/States";
import { Working } from "@/components/Working";
import { useVerification } from "@/features/verify/VerificationProvider";
import { VerificationResult } from "@/features/verify/VerificationResult";
import { wasStopped } from "@/session/useLongCall";

export function VerifyScreen(): ReactElement {
  const { t } = useTranslation();
  const { options, running, start } = useVerification();
  const [deep, setDeep] = useState(options?.deep ?? false);
  const [head, setHead] = useState(options?.head ?? "");

  return (
    <div className="verify">
      <Form
        className="card stack padded"
        blocked={running}
        // A hash is printed in groups, so it may be typed with spaces.
        onSubmit={() => start({ deep, head: head.replace(/\s/g, "") || null })}
      >
        <h2>{t("verify.question")}</h2>
        <p className="soft">{t("verify.what")}</p>
        <div>
          <Checkbox checked={deep} onChange={setDeep}>
            {t("verify.deep")}
          </Checkbox>
          <p className="soft small">{t("verify.deepHint")}</p>
        </div>
        <Field
          optional
          label={t("verify.expected")}
          hint={t("verify.expectedHint")}
          value={head}
          onChange={setHead}
        />
        <p className="soft small">{t("verify.consequence")}</p>
        <Button type="submit" variant="primary" isPending={running}>
          {t("verify.run")}
        </Button>
      </Form>
      <section className="card verify-result" aria-label={t("verify.result")} tabIndex={0}>
        <Outcome />
      </section>
    </div>
  );
}

function Outcome(): ReactElement {
  const { t } = useTranslation();
  const { running, progress, stopping, stop, error, result } = useVerification();
  if (running) {
    return (
      <Working
        label={t("shell.journal.running")}
        progress={progress}
        stopping={stopping}
        onStop={stop}
      />
    );
  }
  if (wasStopped(error)) {
    return (
      <Notice tone="UNKNOWN" role="alert">
        {t("verify.stopped")}
      </Notice>
    );
  }
  if (error !== null) return <ErrorNotice error={error} />;
  if (result === undefined) return <Empty>{t("shell.journal.unverified")}</Empty>;
  return <VerificationResult result={result} />;
}
