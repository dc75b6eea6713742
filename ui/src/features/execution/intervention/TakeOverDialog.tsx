import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { TaskView, Verdict } from "@/backend";
import { Notice } from "@/components/Notice";
import { ReasonDialog } from "@/components/ReasonDialog";
import { Select } from "@/components/Select";
import { subjectsOf } from "@/records/executions/fanOut";
import { useDecision } from "@/records/executions/queries";

const VERDICTS = ["UNKNOWN", "FAIL", "PASS"] as const;

interface Props {
  execution: string;
  task: TaskView;
  onClose: () => void;
}

export function TakeOverDialog({ execution, task, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const [verdict, setVerdict] = useState<Verdict>("UNKNOWN");
  const takeOver = useDecision();
  return (
    <ReasonDialog
      draftKey={["takeOver", execution, task.taskId]}
      title={t("intervention.takeOver.title")}
      action={t("intervention.takeOver.action")}
      progress={takeOver}
      send={(reason) =>
        takeOver.mutateAsync(
          { type: "takeOver", execution, task: task.taskId, verdict, reason },
          { onSuccess: onClose },
        )
      }
      onClose={onClose}
    >
      <div>
        <p>
          <strong>{[task.agentName, ...subjectsOf(task)].join(" · ")}</strong>
        </p>
        {task.awaitsPerson && <p>{task.handoffs.at(-1)}</p>}
        <p>{t("intervention.takeOver.consequence")}</p>
      </div>
      <Select
        label={t("intervention.takeOver.verdict")}
        value={verdict}
        options={VERDICTS.map((value) => ({ value, label: t(`common.verdict.${value}`) }))}
        onChange={setVerdict}
      />
      <Notice tone={verdict === "PASS" ? "UNKNOWN" : "NORMAL"}>
        {t("intervention.takeOver.releasesNothing")}
      </Notice>
    </ReasonDialog>
  );
}
