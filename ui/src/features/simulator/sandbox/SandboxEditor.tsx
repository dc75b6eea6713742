import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Details } from "@/components/Details";
import { Notice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { useFormat } from "@/time/useFormat";

import type { ExecutionSlot } from "../executionSlot";
import { clockAfter, type Scenario, type Step } from "../scenario";
import { useSimulating } from "../SimulatorProvider";
import { StepOutcome } from "../StepOutcome";
import { ActDialog } from "./ActDialog";
import { EditDialog } from "./EditDialog";
import { FaultDialog } from "./FaultDialog";
import { SaveDialog } from "./SaveDialog";
import { StepList } from "./StepList";
import { useRun } from "./useRun";
import type { OpenSandbox } from "./useSandbox";
import { WaitDialog } from "./WaitDialog";

const FORMS = { act: ActDialog, edit: EditDialog, wait: WaitDialog, fault: FaultDialog };
const OFFERS = ["act", "edit", "wait", "fault"] as const;

interface Props extends ExecutionSlot {
  sandbox: OpenSandbox;
  onStartOver: () => void;
}

export function SandboxEditor({ sandbox, drawExecution, onStartOver }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { bundle, sandbox: sandboxing } = useSimulating();
  const { setSteps } = sandboxing;
  const { scenario, remarks } = sandbox;
  const { steps } = scenario;
  const [dialog, setDialog] = useState<keyof typeof FORMS | "save" | null>(null);
  // Any change to the scenario goes back to its last step.
  const [picked, setPicked] = useState<{ of: Scenario; index: number } | null>(null);
  const shown = picked?.of === scenario ? picked.index : steps.length - 1;
  const { seen, error, retry } = useRun(scenario, bundle);
  const [step, report] = [steps[shown], seen?.[shown]];
  const clock = clockAfter(scenario, shown);
  const lastCheck = steps.filter((each) => each.do === "check" || each.do === "ask").at(-1);
  const Form = dialog === null || dialog === "save" ? null : FORMS[dialog];

  function add(added: Step): void {
    setSteps([...steps, added]);
    setDialog(null);
  }

  return (
    <>
      <div className="simulator-bar">
        {OFFERS.map((form) => (
          <Button key={form} onPress={() => setDialog(form)}>
            {t(`simulator.${form}.offer`)}
          </Button>
        ))}
        <Button onPress={() => add({ do: "restart" })}>{t("simulator.sandbox.restart")}</Button>
        <div className="row bar-end">
          <Button variant="link" onPress={onStartOver}>
            {t("simulator.start.offer")}
          </Button>
          <Button isDisabled={seen === undefined} onPress={() => setDialog("save")}>
            {t("simulator.save.offer")}
          </Button>
        </div>
      </div>
      <div className="simulator-split">
        <section className="simulator-side" aria-label={t("simulator.sandbox.steps")}>
          <StepList
            sandbox={sandbox}
            seen={seen}
            shown={shown}
            onShow={(index) => setPicked({ of: scenario, index })}
            onRemove={(index) => setSteps(steps.filter((_, other) => other !== index))}
          />
          <div className="simulator-foot stack tight small">
            {lastCheck !== undefined && (
              <Button variant="primary" onPress={() => add({ ...lastCheck })}>
                {t("execution.checkAgain")}
              </Button>
            )}
            <p className="soft">
              {t("simulator.sandbox.clock", {
                time: format.dateTime(new Date(clock).toISOString()),
              })}
            </p>
            {remarks.length > 0 && (
              <Details label={t("simulator.sandbox.remarks")}>
                {remarks.map((remark) => (
                  <p key={remark}>{remark}</p>
                ))}
              </Details>
            )}
          </div>
        </section>
        <div className="outcome" key={shown}>
          {error === null && seen === undefined && <Loading />}
          {error !== null && <Failure error={error} onRetry={retry} />}
          {step !== undefined && report !== undefined && (
            <StepOutcome report={report} clock={clock} drawExecution={drawExecution}>
              {!("by" in step) && report.execution !== null && (
                <Notice tone="NORMAL">{t("simulator.sandbox.earlier")}</Notice>
              )}
            </StepOutcome>
          )}
        </div>
      </div>
      {Form !== null && <Form sandbox={sandbox} onAdd={add} onClose={() => setDialog(null)} />}
      {dialog === "save" && seen !== undefined && (
        <SaveDialog scenario={scenario} seen={seen} onClose={() => setDialog(null)} />
      )}
    </>
  );
}
