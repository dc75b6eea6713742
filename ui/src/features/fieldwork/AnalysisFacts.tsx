import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Field, PermitFile, RiskAnalysis } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Status } from "@/components/Status";
import { FieldFacts } from "@/records/described/FieldValue";
import { askedFields, useFields } from "@/records/described/kinds";
import { Unreadable } from "@/records/Unreadable";

const RISK_TONES = {
  LOW: "NORMAL",
  MEDIUM: "NORMAL",
  HIGH: "CONFLICT",
  CRITICAL: "FAILED",
} as const;

/** The fields that the bundle gives an analysis, beside its hazards and its risk. */
export function useAnalysisFields(): Field[] {
  return askedFields(useFields("riskAnalysis"), ["permitId", "status", "residualRisk", "hazards"]);
}

export function AnalysisFacts({
  analysis,
  names,
}: { analysis: RiskAnalysis } & Pick<PermitFile, "names">): ReactElement {
  const { t } = useTranslation();
  const { residualRisk: risk, hazards = [], writtenBy } = analysis;
  const fields = useAnalysisFields();
  return (
    <Facts>
      <Fact label={t("execution.permit.risk")}>
        {risk === undefined ? (
          <Unreadable />
        ) : (
          <Status tone={RISK_TONES[risk]}>{t(`common.risk.${risk}`)}</Status>
        )}
      </Fact>
      <Fact label={t("fieldwork.analysis.hazards")}>
        {hazards.length === 0 && <Status tone="UNKNOWN">{t("fieldwork.analysis.noHazard")}</Status>}
        {hazards.map(({ hazard, control }, index) => (
          <p key={index}>
            <strong>{hazard ?? <Unreadable />}:</strong> {control ?? <Unreadable />}
          </p>
        ))}
      </Fact>
      <FieldFacts fields={fields} values={analysis} names={names} />
      {writtenBy !== undefined && (
        <Fact label={t("fieldwork.analysis.writtenBy")}>{names[writtenBy] ?? writtenBy}</Fact>
      )}
    </Facts>
  );
}
