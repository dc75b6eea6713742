import "./conflict.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ClaimView, ExecutionView } from "@/backend";
import { Details } from "@/components/Details";
import { Notice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

import { Evidence } from "./Evidence";
import { evidenceWithIds } from "./finding";
import { Hazards } from "./PermitFacts";

/** The claims that disagree, side by side. Once it is resolved, the reason comes first. */
export function Conflict({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  if (view.conflict === null) return null;

  const { rule, claims, resolution } = view.conflict;
  const hazards = view.permit?.hazards ?? [];
  const dispute = (
    <>
      <p>
        <strong>{t("checks.conflict.rule")}:</strong> {rule}
      </p>
      {view.risk === "HIGH" && hazards.length > 0 && (
        <div className="card padded stack tight">
          <h3 className="eyebrow">{t("fieldwork.analysis.hazards")}</h3>
          <Hazards hazards={hazards} />
        </div>
      )}
      <ul className="columns">
        {claims.map((claim) => (
          <Claim key={claim.taskId} view={view} claim={claim} />
        ))}
      </ul>
    </>
  );

  return (
    <section className="conflict" aria-label={t("checks.conflict.title")}>
      {resolution === null ? (
        dispute
      ) : (
        <>
          <Notice tone="CONFLICT" icon="diamond">
            <strong>
              {t("checks.conflict.resolved", {
                name: resolution.by.name,
                when: format.dateTime(resolution.at),
              })}
            </strong>{" "}
            {resolution.reason}
          </Notice>
          <Details label={t("checks.conflict.claims")}>{dispute}</Details>
        </>
      )}
    </section>
  );
}

/** A claim that rests on more fields than this would bury the other side. */
const MOST_FIELDS_OPEN = 8;

function Claim({ view, claim }: { view: ExecutionView; claim: ClaimView }): ReactElement {
  const { t } = useTranslation();
  const reads = evidenceWithIds(view, claim.evidenceIds);
  const fields = reads.flatMap(({ records }) => records.flat());
  const findings = view.findings.filter(({ taskId }) => taskId === claim.taskId);
  const inferred = findings.length > 0 && findings.every(({ inference }) => inference);
  const message = <strong>{claim.message}</strong>;
  return (
    <li className="claim card">
      <h3 className="eyebrow">{claim.agentName}</h3>
      {findings.some(({ health }) => health) ? (
        <Details lazy label={t("checks.private.why")}>
          {message}
        </Details>
      ) : (
        message
      )}
      {inferred && (
        <Status tone="UNKNOWN" icon="info">
          {t("checks.inference.PASS")}
        </Status>
      )}
      {reads.length === 0 && <p className="soft">{t("trace.evidence.none")}</p>}
      {reads.map((read) =>
        fields.length <= MOST_FIELDS_OPEN ? (
          <Evidence key={read.evidenceId} evidence={read} />
        ) : (
          <Details key={read.evidenceId} label={read.title}>
            <Evidence evidence={read} />
          </Details>
        ),
      )}
    </li>
  );
}
