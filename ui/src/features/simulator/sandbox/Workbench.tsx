import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Details } from "@/components/Details";
import { Icon } from "@/components/Icon";
import { Notice } from "@/components/Notice";
import { Empty, Failure, Loading } from "@/components/States";
import { useFormat } from "@/time/useFormat";

import { clockAfter, type Scenario, type Step } from "../scenario";
import { useSimulating } from "../SimulatorProvider";
import { StepButton } from "../StepButton";
import { StepOutcome, StepResult } from "../StepOutcome";
import { ActDialog } from "./ActDialog";
import { describe } from "./describe";
import { EditDialog } from "./EditDialog";
import { FaultDialog } from "./FaultDialog";
import { SaveDialog } from "./SaveDialog";
import type { OpenSandbox } from "./useSandbox";
import { WaitDialog } from "./WaitDialog";

const FORMS = { act: ActDialog, edit: EditDialog, wait: WaitDialog, fault: FaultDialog };
const OFFERS = ["act", "edit", "wait", "fault"] as const;

interface Props {
  sandbox: OpenSandbox;
  onStartOver: () => void;
}

export function Workbench({ sandbox, onStartOver }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { bundle, sandbox: sandboxing } = useSimulating();
  const { run, setSteps } = sandboxing;
  const { scenario, remarks } = sandbox;
  const { steps } = scenario;
  const [dialog, setDialog] = useState<keyof typeof FORMS | "save" | null>(null);
  // Any change to the scenario goes back to its last step.
  const [picked, setPicked] = useState<{ of: Scenario; index: number } | null>(null);
  const shown = picked?.of === scenario ? picked.index : steps.length - 1;
  const current = run.variables?.bundle === bundle && run.variables.scenario === scenario;
  const seen = current ? run.data : undefined;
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
      <div className="bench">
        <section className="bench-side" aria-label={t("simulator.sandbox.steps")}>
          <ol className="bench-list">
            {steps.map((each, index) => (
              <li key={index} className="sandbox-step">
                <StepButton
                  index={index}
                  label={describe(each, sandbox, t)}
                  current={index === shown}
                  onPress={() => setPicked({ of: scenario, index })}
                >
                  {seen?.[index] !== undefined && (
                    <StepResult report={seen[index]} quiet={!("by" in each)} />
                  )}
                </StepButton>
                {steps.length > 1 && (
                  <Button
                    variant="link"
                    aria-label={t("simulator.sandbox.remove", { number: index + 1 })}
                    onPress={() => setSteps(steps.filter((_, other) => other !== index))}
                  >
                    <Icon name="cross" />
                  </Button>
                )}
              </li>
            ))}
          </ol>
          <div className="bench-foot stack tight small">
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
          {!current && (
            <Empty>
              <p>{t("simulator.sandbox.otherBundle")}</p>
              <Button variant="primary" onPress={() => setSteps(steps)}>
                {t("simulator.sandbox.run")}
              </Button>
            </Empty>
          )}
          {current && run.isPending && <Loading />}
          {current && run.isError && <Failure error={run.error} onRetry={() => setSteps(steps)} />}
          {step !== undefined && report !== undefined && (
            <StepOutcome report={report} clock={clock}>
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
