import "@/features/replay/replay.css";

import { useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { ModeLabel } from "@/components/ModeLabel";
import { Failure, Loading } from "@/components/States";
import { Execution } from "@/features/execution/Execution";
import { ExportButton } from "@/features/export/ExportButton";
import { Back } from "@/features/history/Back";
import { CurrentEvent } from "@/features/replay/CurrentEvent";
import { Scrubber } from "@/features/replay/Scrubber";
import { StepList } from "@/features/replay/StepList";
import { useReplay } from "@/features/replay/useReplay";
import { ReplayedTime } from "@/time/useNow";

export function ReplayScreen(): ReactElement {
  const { t } = useTranslation();
  const { executionId } = useParams({ from: "/executions/replay/$executionId" });
  const { query, wanted, goTo } = useReplay(executionId);
  if (query.isError) return <Failure error={query.error} onRetry={query.refetch} />;
  if (query.isPending) return <Loading />;

  const replay = query.data;
  const current = replay.steps[replay.step - 1];
  if (current === undefined) throw new Error(t("common.wrongAnswer"));
  const position = { steps: replay.steps, step: wanted ?? replay.step, onStep: goTo };

  return (
    <div className="replay framed" data-mode="replay">
      <div className="replay-title">
        <Back />
        <ModeLabel mode="replay" />
      </div>
      <section className="replay-controls" aria-label={t("replay.controls")}>
        <div className="replay-row">
          <Scrubber {...position} />
          <ExportButton
            offer={{
              scope: t("exports.scope.execution", { execution: executionId }),
              pack: { executions: [executionId] },
              report: executionId,
            }}
          />
        </div>
        <CurrentEvent replay={replay} current={current} />
      </section>
      <ReplayedTime value={Date.parse(current.at)}>
        <Execution view={replay} />
      </ReplayedTime>
      <StepList {...position} />
    </div>
  );
}
