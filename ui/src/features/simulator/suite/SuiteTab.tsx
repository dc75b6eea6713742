import type { ReactElement } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Empty } from "@/components/States";
import { Working } from "@/components/Working";
import { wasStopped } from "@/session/useLongCall";

import type { ExecutionSlot } from "../executionSlot";
import { useSimulating } from "../SimulatorProvider";
import { SuiteResult } from "./SuiteResult";

export function SuiteTab({ drawExecution }: ExecutionSlot): ReactElement {
  const { t } = useTranslation();
  const { bundle, suite, suiteCall } = useSimulating();
  const current = suite.variables?.bundle === bundle && !wasStopped(suite.error);

  function pick(files: FileList | null): void {
    if (files !== null) suite.mutate({ files: [...files], bundle });
  }

  return (
    <>
      <div className="simulator-bar">
        <Button
          variant="primary"
          isPending={suite.isPending}
          onPress={() => suite.mutate({ files: null, bundle })}
        >
          {t("simulator.suite.own")}
        </Button>
        <FileTrigger acceptDirectory onSelect={pick}>
          <Button isDisabled={suite.isPending}>{t("simulator.suite.folder")}</Button>
        </FileTrigger>
        <FileTrigger allowsMultiple acceptedFileTypes={[".json"]} onSelect={pick}>
          <Button isDisabled={suite.isPending}>{t("simulator.suite.files")}</Button>
        </FileTrigger>
      </div>
      {suite.isPending && (
        <div className="padded">
          <Working
            label={t("simulator.running")}
            progress={suiteCall.progress}
            stopping={suiteCall.stopping}
            onStop={suiteCall.stop}
          />
        </div>
      )}
      {!current && !suite.isPending && (
        <Empty>
          <h2>{t("simulator.suite.question")}</h2>
          <p>{t("simulator.suite.about")}</p>
        </Empty>
      )}
      {current && suite.isError && (
        <div className="padded">
          <ErrorNotice error={suite.error} />
        </div>
      )}
      {current && suite.isSuccess && (
        <SuiteResult suite={suite.data} drawExecution={drawExecution} />
      )}
    </>
  );
}
