import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Report, Suite } from "@/backend";
import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";
import { Notice } from "@/components/Notice";
import { Status } from "@/components/Status";

import type { ExecutionSlot } from "../executionSlot";
import { StepButton } from "../StepButton";
import { StepOutcome, StepResult } from "../StepOutcome";
import { Failures } from "./Failures";
import { Gaps } from "./Gaps";

interface Opened {
  report: Report;
  index: number;
}

export function SuiteResult({
  suite,
  drawExecution,
}: ExecutionSlot & { suite: Suite }): ReactElement {
  const { t } = useTranslation();
  const [opened, setOpened] = useState<Opened | null>(null);
  const { problems, gaps } = suite;
  const reports = [...suite.reports].sort((a, b) => Number(a.passed) - Number(b.passed));
  const passed = reports.filter((report) => report.passed).length;
  const total = reports.length + problems.length;
  const sound = total > 0 && passed === total;
  const step = opened?.report.steps[opened.index];

  return (
    <div className="simulator-split">
      <section className="simulator-side" aria-label={t("simulator.suite.scenarios")}>
        <button
          type="button"
          className="suite-tally"
          aria-current={opened === null || undefined}
          onClick={() => setOpened(null)}
        >
          <Status tone={sound ? "DONE" : "FAILED"}>
            {t("simulator.suite.tally", { passed, total })}
          </Status>{" "}
          <span className="soft small">{t("simulator.suite.overview")}</span>
        </button>
        <div className="simulator-list">
          {reports.map((report) => (
            <details key={report.scenario} className="scenario" open={!report.passed}>
              <summary>
                <Status tone={report.passed ? "DONE" : "FAILED"}>
                  <span className="visually-hidden">
                    {t(`simulator.suite.${report.passed ? "passed" : "failed"}`)}:{" "}
                  </span>
                  {report.scenario}
                </Status>
                <span className="soft small">{report.about}</span>
                <Icon name="chevron" />
              </summary>
              <ol>
                {report.steps.map((each, index) => (
                  <li key={index}>
                    <StepButton
                      index={index}
                      label={each.step}
                      current={each === step}
                      onPress={() => setOpened({ report, index })}
                    >
                      {each.failures.length > 0 ? (
                        <Status tone="FAILED">{t("simulator.suite.unexpected")}</Status>
                      ) : (
                        <StepResult report={each} quiet />
                      )}
                    </StepButton>
                  </li>
                ))}
              </ol>
            </details>
          ))}
        </div>
      </section>
      {step === undefined ? (
        <section
          className="suite-overview stack padded"
          aria-label={t("simulator.suite.overview")}
          tabIndex={0}
        >
          <Notice tone={sound ? "DONE" : "FAILED"} icon={sound ? "check" : "cross"} role="status">
            {total === 0
              ? t("simulator.suite.none")
              : t(sound ? "simulator.suite.allHeld" : "simulator.suite.notAll", {
                  failed: reports.length - passed,
                  problems: problems.length,
                })}
          </Notice>
          {problems.length > 0 && (
            <div className="card padded stack tight">
              <h2>{t("simulator.suite.problems")}</h2>
              <Failures failures={problems} />
            </div>
          )}
          {reports
            .filter((report) => !report.passed)
            .map((report) => (
              <FailedScenario
                key={report.scenario}
                report={report}
                onOpen={(index) => setOpened({ report, index })}
              />
            ))}
          {reports.length > 0 && <Gaps gaps={gaps} />}
        </section>
      ) : (
        <div className="outcome" key={JSON.stringify([opened?.report.scenario, opened?.index])}>
          <StepOutcome report={step} drawExecution={drawExecution}>
            {step.failures.length > 0 && (
              <Notice tone="FAILED">
                <Failures failures={step.failures} />
              </Notice>
            )}
          </StepOutcome>
        </div>
      )}
    </div>
  );
}

function FailedScenario({
  report,
  onOpen,
}: {
  report: Report;
  onOpen: (index: number) => void;
}): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="card padded stack tight">
      <h2>{report.scenario}</h2>
      <p className="soft">{report.about}</p>
      {report.steps.map(
        ({ step, failures }, index) =>
          failures.length > 0 && (
            <div key={index}>
              <Button variant="link" onPress={() => onOpen(index)}>
                {t("simulator.suite.step", { number: index + 1, step })}
              </Button>
              <Failures failures={failures} />
            </div>
          ),
      )}
    </div>
  );
}
