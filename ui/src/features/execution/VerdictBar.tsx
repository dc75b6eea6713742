import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Icon } from "@/components/Icon";
import { Notice } from "@/components/Notice";
import { TONE_ICONS } from "@/components/Status";
import { StandingNow } from "@/records/permits/StandingNow";
import { useFormat } from "@/time/useFormat";

import { Signatures } from "./Signatures";

interface Props {
  view: ExecutionView;
  children: ReactNode;
}

export function VerdictBar({ view, children }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { state, actions, settlement, now, endedAt } = view;
  // A release is history. Once its permit is not clear, that comes first.
  const since = endedAt !== null && now?.clear === false ? now : null;
  const tone = since?.tone ?? view.tone;
  const [headline, summary] =
    endedAt === null || since === null || tone === "NORMAL"
      ? [view.headline, view.summary]
      : [
          since.headline,
          t("execution.endedAs", { verdict: view.headline, when: format.dateTime(endedAt) }),
        ];
  const unverified = state === "UNVERIFIED";
  const favourable = state === "WAITING_APPROVAL" || view.answer !== null;
  const icon = unverified ? "warning" : (TONE_ICONS[tone] ?? (favourable ? "check" : "dash"));

  return (
    <section
      className="verdict card"
      data-tone={tone}
      data-unverified={unverified || undefined}
      aria-label={t("execution.verdict")}
    >
      <div className="verdict-text" role="status">
        <h2>
          {state === "RUNNING" ? (
            <span className="spinner" aria-hidden="true" />
          ) : (
            <Icon name={icon} />
          )}
          {headline}
        </h2>
        <p>{summary}</p>
      </div>
      <Signatures view={view} />
      {children}
      <StandingNow now={now} beside={[headline, summary]} />
      {settlement !== null && (
        <Notice tone="NORMAL">
          <strong>
            {t("execution.settled", {
              name: settlement.by.name,
              when: format.dateTime(settlement.at),
            })}
          </strong>{" "}
          {settlement.reason}
        </Notice>
      )}
      {view.tooFewSigners && (
        <Notice tone="UNKNOWN" role="alert">
          <strong>{t("signing.tooFew")}</strong> {t("signing.tooFewAdvice")}
        </Notice>
      )}
      {/* Someone who has signed already sees their signature, so needs no notice. */}
      {actions.whyNot !== null && actions.whyNot.code !== "ALREADY_VOTED" && (
        <Notice tone="NORMAL">{actions.whyNot.message}</Notice>
      )}
    </section>
  );
}
