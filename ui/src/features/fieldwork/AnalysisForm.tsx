import "./fieldwork.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Hazard, PermitFile, RiskAnalysis } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { Radios } from "@/components/Radios";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { FieldInputs } from "@/records/described/FieldInputs";
import { named, useFields, useNeeds, useThingKind } from "@/records/described/kinds";
import { useTagged } from "@/records/described/things";
import { textsOf, tidied, within } from "@/records/described/values";
import { KnownNames } from "@/records/people/PersonPicker";
import { SignaturesAtStake } from "@/records/permits/SignaturesAtStake";
import { useDraft } from "@/session/useDraft";

import { AnalysisFacts, useAnalysisFields } from "./AnalysisFacts";

const RISKS = ["LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;
const EXCUSE = "nothingToIsolate";

export function AnalysisForm({
  id,
  file,
  from,
  ...closing
}: Closing & { id: string; file: PermitFile; from: RiskAnalysis }): ReactElement {
  const { t } = useTranslation();
  const now = from.id === undefined ? undefined : file.analyses.find((each) => each.id === from.id);
  // The draft keeps the version that it began from.
  const draft = useDraft(["analysis", id, from.id], now ?? from);
  const { value: analysis, edit } = draft;
  const assets = useTagged(
    useThingKind(named(useFields("workPermit"), "assetIds")),
    file.permit.assetIds ?? [],
  );
  // The plant knows the hazards. Their controls are the author's to write.
  const known = [...new Set(assets?.flatMap(({ hazards }) => textsOf(hazards)))].map((hazard) => ({
    hazard,
  }));
  const hazards: Hazard[] = [analysis.hazards ?? [], known].find(({ length }) => length > 0) ?? [
    {},
  ];
  const { work, isolationPoints = [] } = file.permit;
  const unisolated = useNeeds(work)("isolatedOrExplained") && isolationPoints.length === 0;
  const fields = within(useAnalysisFields(), analysis, {
    permit: [file.permit],
    asset: assets ?? [],
  }).flatMap((field) => {
    if (field.name !== EXCUSE) return field;
    const hint = field.hint ?? t("fieldwork.analysis.nothingToIsolateHint");
    return unisolated || EXCUSE in from ? { ...field, hint } : [];
  });
  const editHazard = (index: number, changed: Hazard): void =>
    edit({ hazards: hazards.map((each, at) => (at === index ? { ...each, ...changed } : each)) });

  return (
    <ChangeDialog
      {...closing}
      wide
      draft={draft}
      edited={{
        now: now === undefined ? null : <AnalysisFacts analysis={now} names={file.names} />,
        onKeep: () => edit({ version: now?.version }),
      }}
      title={t("fieldwork.analysis.title", { permit: id })}
      action={t("fieldwork.analysis.action")}
      change={() => ({
        type: "riskAnalysis.save",
        analysis: {
          ...tidied(fields, analysis),
          id: from.id,
          version: analysis.version,
          permitId: id,
          residualRisk: analysis.residualRisk,
          hazards,
        },
      })}
    >
      <SignaturesAtStake permit={id} />
      {(now ?? from).status === "APPROVED" && (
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
      <div className="side-by-side">
        <Radios
          label={t("execution.permit.risk")}
          options={RISKS.map((value) => ({ value, label: t(`common.risk.${value}`) }))}
          value={analysis.residualRisk}
          onChange={(residualRisk) => edit({ residualRisk })}
        />
      </div>
      <KnownNames value={file.names}>
        <FieldInputs fields={fields} values={analysis} onChange={edit} />
      </KnownNames>
    </ChangeDialog>
  );
}
