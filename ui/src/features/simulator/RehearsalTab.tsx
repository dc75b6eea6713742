import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Empty, Loading } from "@/components/States";

import type { ExecutionSlot } from "./executionSlot";
import { PermitChoice } from "./PermitChoice";
import { useSimulating } from "./SimulatorProvider";

export function RehearsalTab({ drawExecution }: ExecutionSlot): ReactElement {
  const { t } = useTranslation();
  const { bundle, rehearsal } = useSimulating();
  const [permit, setPermit] = useState(rehearsal.variables?.permit ?? "");
  const current = rehearsal.variables?.bundle === bundle && rehearsal.variables.permit === permit;

  return (
    <>
      <div className="simulator-bar rehearsal-bar">
        <PermitChoice value={permit} onChange={setPermit} />
        <Button
          variant="primary"
          isDisabled={permit === ""}
          isPending={rehearsal.isPending}
          onPress={() => rehearsal.mutate({ permit, bundle })}
        >
          {t("simulator.rehearsal.run")}
        </Button>
      </div>
      <div className="outcome">
        {!current && (
          <Empty>
            <h2>{t("simulator.rehearsal.question")}</h2>
            <p>{t("simulator.rehearsal.about")}</p>
          </Empty>
        )}
        {current && rehearsal.isPending && <Loading />}
        <div className="outcome-notices rehearsal-notices">
          {current && <ErrorNotice error={rehearsal.error} />}
          {current && rehearsal.isSuccess && (
            <Notice tone="NORMAL" role="status">
              <strong>{t("simulator.rehearsal.unchanged", { permit })}</strong>{" "}
              {t("simulator.rehearsal.how")}
            </Notice>
          )}
        </div>
        {current &&
          rehearsal.isSuccess &&
          drawExecution({
            ...rehearsal.data,
            headline: t("simulator.rehearsal.headline", { outcome: rehearsal.data.headline }),
          })}
      </div>
    </>
  );
}
