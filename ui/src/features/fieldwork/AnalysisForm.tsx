import "./fieldwork.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Hazard, Permit, RiskAnalysis } from "@/backend";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { Radios } from "@/components/Radios";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";

const RISKS = ["LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;

export function AnalysisForm({
  id,
  permit,
  from,
  ...closing
}: Closing & { id: string; permit: Permit; from: RiskAnalysis }): ReactElement {
  const { t } = useTranslation();
  const [analysis, setAnalysis] = useState(from);
  const hazards = analysis.hazards?.length ? analysis.hazards : [{}];
  const { work = [], isolationPoints = [] } = permit;
  const unisolated = work.includes("CONFINED_SPACE") && isolationPoints.length === 0;
  const edit = (fields: RiskAnalysis): void => setAnalysis({ ...analysis, ...fields });
  const editHazard = (index: number, fields: Hazard): void =>
    edit({ hazards: hazards.map((each, at) => (at === index ? { ...each, ...fields } : each)) });

  return (
    <ChangeDialog
      {...closing}
      wide
      title={t("fieldwork.analysis.title", { permit: id })}
      action={t("fieldwork.analysis.action")}
      change={() => ({
        type: "riskAnalysis.save",
        analysis: {
          ...analysis,
          permitId: id,
          hazards,
          nothingToIsolate: analysis.nothingToIsolate?.trim() || undefined,
          rescuePlan: analysis.rescuePlan ?? false,
        },
      })}
    >
      {from.status === "APPROVED" && (
        <Notice tone="UNKNOWN">{t("fieldwork.analysis.backToDraft")}</Notice>
      )}
      <p className="soft">{t("fieldwork.analysis.needsHazard")}</p>
      {hazards.map(({ hazard = "", control = "" }, index) => (
        <div key={index} className="hazard">
          <Field
            autoFocus={hazard === ""}
            label={t("fieldwork.analysis.hazardN", { number: index + 1 })}
            value={hazard}
            onChange={(text) => editHazard(index, { hazard: text })}
          />
          <Field
            label={t("fieldwork.analysis.controlN", { number: index + 1 })}
            value={control}
            onChange={(text) => editHazard(index, { control: text })}
          />
          {hazards.length > 1 && (
            <Button
              variant="link"
              onPress={() => edit({ hazards: hazards.filter((_, at) => at !== index) })}
            >
              {t("permit.remove")}
            </Button>
          )}
        </div>
      ))}
      <div>
        <Button onPress={() => edit({ hazards: [...hazards, {}] })}>
          {t("fieldwork.analysis.addHazard")}
        </Button>
      </div>
      <Radios
        label={t("execution.permit.risk")}
        options={RISKS.map((value) => ({ value, label: t(`common.risk.${value}`) }))}
        value={analysis.residualRisk}
        onChange={(residualRisk) => edit({ residualRisk })}
      />
      <Checkbox
        checked={analysis.rescuePlan ?? false}
        onChange={(rescuePlan) => edit({ rescuePlan })}
      >
        {t("fieldwork.analysis.hasRescuePlan")}
      </Checkbox>
      {(unisolated || from.nothingToIsolate !== undefined) && (
        <Field
          optional
          label={t("fieldwork.analysis.whyNothingToIsolate")}
          hint={t("fieldwork.analysis.nothingToIsolateHint")}
          value={analysis.nothingToIsolate ?? ""}
          onChange={(nothingToIsolate) => edit({ nothingToIsolate })}
        />
      )}
    </ChangeDialog>
  );
}
