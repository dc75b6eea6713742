import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { PermitFile, RiskAnalysis } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { sameNumber } from "@/records/accounts/rules";
import { ChangeDialog } from "@/records/ChangeDialog";
import { Supplement } from "@/records/described/Supplement";
import { NoRecords } from "@/records/Unreadable";
import { useSession } from "@/session/SessionProvider";

import { AnalysisFacts } from "./AnalysisFacts";
import { AnalysisForm } from "./AnalysisForm";

export function Analyses({ id, file }: { id: string; file: PermitFile }): ReactElement {
  const { t } = useTranslation();
  const [editing, setEditing] = useState<RiskAnalysis | null>(null);
  // Held as it was shown, so that what is approved is what was read.
  const [approving, setApproving] = useState<RiskAnalysis | null>(null);
  const { analyses, may, names } = file;
  const { employeeId: own } = useSession().account;
  const { requestedBy, crew = [] } = file.permit;
  // The API decides; this only spares a refusal.
  const isInvolved = ({ writtenBy }: RiskAnalysis): boolean =>
    [writtenBy, requestedBy, ...crew.map(({ employeeId }) => employeeId)].some(
      (id) => own !== null && id !== undefined && sameNumber(id, own),
    );
  const maySave = may.includes("riskAnalysis.save");
  return (
    <Section
      title={t("fieldwork.analysis.section")}
      action={
        maySave && (
          <Button variant="link" onPress={() => setEditing({})}>
            {t("fieldwork.analysis.offer")}
          </Button>
        )
      }
    >
      {analyses.length === 0 && (
        <NoRecords doubtful={file.sourceProblems.length > 0}>
          {t("fieldwork.analysis.none")}
        </NoRecords>
      )}
      <ul className="divided">
        {analyses.map((analysis, index) => {
          const { status, approvedBy } = analysis;
          const mayApprove = may.includes("riskAnalysis.approve") && !isInvolved(analysis);
          return (
            <li key={analysis.id ?? index} className="stack tight">
              <div className="row spread">
                {status === "APPROVED" ? (
                  <Status tone="NORMAL" icon="check">
                    {approvedBy === undefined
                      ? t("fieldwork.analysis.approved")
                      : t("fieldwork.analysis.approvedBy", {
                          name: names[approvedBy] ?? approvedBy,
                        })}
                  </Status>
                ) : (
                  <Status tone="UNKNOWN" icon="clock">
                    {t("fieldwork.analysis.notApproved")}
                  </Status>
                )}
                <div className="row links">
                  {maySave && (
                    <Button variant="link" onPress={() => setEditing(analysis)}>
                      {t("fieldwork.analysis.edit")}
                    </Button>
                  )}
                  <Supplement savedBy="riskAnalysis.save" record={analysis} permitId={id} />
                  {status !== "APPROVED" && mayApprove && (
                    <Button onPress={() => setApproving(analysis)}>
                      {t("fieldwork.analysis.approveOffer")}
                    </Button>
                  )}
                </div>
              </div>
              {status !== "APPROVED" && !mayApprove && (
                <p className="soft small">{t("fieldwork.analysis.whoApproves")}</p>
              )}
              <AnalysisFacts analysis={analysis} names={names} />
            </li>
          );
        })}
      </ul>
      {editing !== null && (
        <AnalysisForm id={id} file={file} from={editing} onClose={() => setEditing(null)} />
      )}
      {approving !== null && (
        <ChangeDialog
          title={t("fieldwork.analysis.approveTitle", { permit: id })}
          action={t("fieldwork.analysis.approve")}
          change={() => ({
            type: "riskAnalysis.approve",
            id: approving.id ?? "",
            permitId: id,
            version: approving.version ?? null,
          })}
          onClose={() => setApproving(null)}
        >
          <AnalysisFacts analysis={approving} names={names} />
        </ChangeDialog>
      )}
    </Section>
  );
}
