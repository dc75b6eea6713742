import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, Hazard, Risk, Tone } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

const RISK_TONES: Partial<Record<Risk, Tone>> = { HIGH: "CONFLICT", CRITICAL: "FAILED" };

/** The permit as the check read it. A required field that is missing is marked as unreadable. */
export function PermitFacts({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { permitId, permit, risk } = view;
  if (permit === null) return <Status tone="UNKNOWN">{t("execution.permit.unread")}</Status>;

  const { version, startsAt, endsAt, crew } = permit;
  const unreadable = <Status tone="UNKNOWN">{t("common.unreadable")}</Status>;
  const doubtful = view.decision !== "READY_FOR_RELEASE";
  const riskTone = risk === null ? undefined : RISK_TONES[risk];
  const riskName = risk === null ? unreadable : t(`common.risk.${risk}`);

  return (
    <Facts>
      <Fact label={t("execution.permit.permit")}>
        <strong>{permit.title === null ? permitId : `${permitId} · ${permit.title}`}</strong>{" "}
        {version !== null && (
          <span className="soft">{t("execution.permit.version", { version })}</span>
        )}
      </Fact>
      {permit.description !== null && (
        <Fact label={t("execution.permit.description")}>{permit.description}</Fact>
      )}
      <Fact label={t("execution.permit.work")}>{permit.work.join(", ") || unreadable}</Fact>
      <Fact label={t("execution.permit.area")}>{permit.area ?? unreadable}</Fact>
      <Fact label={t("execution.permit.period")}>
        {startsAt !== null && endsAt !== null ? format.period(startsAt, endsAt) : unreadable}
      </Fact>
      {permit.extendTo !== null && (
        <Fact label={t("permit.extend.end")}>
          <strong>{format.dateTime(permit.extendTo)}</strong>
        </Fact>
      )}
      <Fact label={t("execution.permit.requestedBy")}>{permit.requestedBy ?? unreadable}</Fact>
      <Fact label={t("execution.permit.crew")}>
        {crew.length === 0 && unreadable}
        {crew.map(({ employeeId, name, roles }) => (
          <p key={employeeId}>
            {name ?? employeeId} <span className="soft">{roles.join(", ")}</span>
          </p>
        ))}
      </Fact>
      {(["assets", "isolationPoints", "gasPoints"] as const).map((list) => (
        <Fact key={list} label={t(`execution.permit.${list}`)}>
          {permit[list].join(", ") || (
            <span className="soft">
              {t(doubtful ? "execution.permit.noneRead" : "permit.none")}
            </span>
          )}
        </Fact>
      ))}
      {permit.more.map(({ label, value }, index) => (
        <Fact key={index} label={label}>
          {value ?? unreadable}
        </Fact>
      ))}
      {permit.isolations.length > 0 && (
        <Fact label={t("execution.permit.isolations")}>
          {permit.isolations.map((isolation, index) => (
            <p key={index}>{isolation}</p>
          ))}
        </Fact>
      )}
      {permit.hazards.length > 0 && (
        <Fact label={t("fieldwork.analysis.hazards")}>
          <Hazards hazards={permit.hazards} />
        </Fact>
      )}
      <Fact label={t("execution.permit.risk")}>
        {riskTone === undefined ? riskName : <Status tone={riskTone}>{riskName}</Status>}
      </Fact>
    </Facts>
  );
}

export function Hazards({ hazards }: { hazards: Hazard[] }): ReactElement[] {
  return hazards.map(({ hazard, control }, index) => (
    <p key={index}>
      <strong>{hazard}:</strong> {control}
    </p>
  ));
}
