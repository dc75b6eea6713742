import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Empty } from "@/components/States";

import type { ExecutionSlot } from "../executionSlot";
import { useSimulating } from "../SimulatorProvider";
import { SandboxEditor } from "./SandboxEditor";
import { StartDialog } from "./StartDialog";

export function SandboxTab({ drawExecution }: ExecutionSlot): ReactElement {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { execution, permit } = useSearch({ from: "/simulator" });
  const { open } = useSimulating().sandbox;
  const [starting, setStarting] = useState(false);

  function close(): void {
    setStarting(false);
    void navigate({ to: "/simulator", search: { tab: "sandbox" }, replace: true });
  }

  return (
    <>
      {open === null ? (
        <Empty>
          <h2>{t("simulator.sandbox.question")}</h2>
          <p>{t("simulator.sandbox.about")}</p>
          <Button variant="primary" onPress={() => setStarting(true)}>
            {t("simulator.start.offer")}
          </Button>
        </Empty>
      ) : (
        <SandboxEditor
          sandbox={open}
          drawExecution={drawExecution}
          onStartOver={() => setStarting(true)}
        />
      )}
      {(starting || (execution ?? permit) !== undefined) && (
        <StartDialog offered={{ execution, permit }} onClose={close} />
      )}
    </>
  );
}
