import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Tampering, Verification } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Icon } from "@/components/Icon";
import { Notice } from "@/components/Notice";
import { Paged } from "@/components/Paged";
import { Status } from "@/components/Status";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useFormat } from "@/time/useFormat";

import { UnexpectedHead } from "./UnexpectedHead";

const COUNTS = ["entries", "executions", "signatures", "releases", "redecided"] as const;

export function VerificationResult({ result }: { result: Verification }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { intact, problem, problems, remarks, alarm } = result;
  const storeAlarm = useInbox().query.data?.storeAlarm ?? null;
  const calm = intact && alarm === null && storeAlarm === null;

  return (
    <>
      {result.unexpected ? (
        <UnexpectedHead problems={problems} />
      ) : (
        <div className="verdict card" data-tone={intact ? (calm ? "NORMAL" : "UNKNOWN") : "FAILED"}>
          <div className="verdict-text" role="status">
            <h2>
              <Icon name={intact ? (calm ? "check" : "warning") : "cross"} />
              {t(intact ? "verify.intact" : "verify.broken")}
            </h2>
            {problem !== null && (
              <p>
                <strong>{t("verify.first")}</strong> {problem.message}
              </p>
            )}
            {problem?.explained === true && <p>{t("verify.explained")}</p>}
            {intact && !calm && <p>{t("verify.alarmStands")}</p>}
            <p className="small">{t("verify.at", { when: format.exact(result.verifiedAt) })}</p>
          </div>
        </div>
      )}
      {/* Left out while the banner above every screen shows the store's alarm. */}
      {alarm !== null && storeAlarm === null && <Notice tone="FAILED">{alarm}</Notice>}
      <dl className="verify-counts">
        {COUNTS.map((count) => (
          <div key={count}>
            <dt className="soft small">{t(`verify.counts.${count}`)}</dt>
            <dd>{format.number(result[count])}</dd>
          </div>
        ))}
      </dl>
      <Facts>
        <Fact label={t("verify.signer")}>
          <code>{result.signer}</code>
        </Fact>
        <Fact label={t("verify.head")}>
          <code>{result.head}</code>
        </Fact>
      </Facts>
      {remarks.length > 0 && (
        <div className="stack tight">
          <h3 className="eyebrow">{t("verify.remarks")}</h3>
          {remarks.map((remark, index) => (
            <Notice key={index} tone="NORMAL">
              {remark}
            </Notice>
          ))}
        </div>
      )}
      {problems.length > (problem === null ? 0 : 1) && <Problems problems={problems} />}
    </>
  );
}

function Problems({ problems }: { problems: Tampering[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="stack tight">
      <h3 className="eyebrow">{t("verify.problems")}</h3>
      <Paged items={problems}>
        {(page, from) => (
          <ol className="history">
            {page.map(({ message, explained }, index) => (
              <li key={from + index}>
                <Status
                  tone={explained ? "UNKNOWN" : "FAILED"}
                  icon={explained ? "warning" : "cross"}
                >
                  {t(explained ? "verify.state.explained" : "verify.state.unexplained")}
                </Status>
                <span>{message}</span>
              </li>
            ))}
          </ol>
        )}
      </Paged>
    </div>
  );
}
