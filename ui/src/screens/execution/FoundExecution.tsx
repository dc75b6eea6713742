import { useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";

import { Back } from "@/features/history/Back";

import { LiveExecution } from "./ExecutionScreen";

export function FoundExecution(): ReactElement {
  const { executionId } = useParams({ from: "/executions/show/$executionId" });
  return (
    <>
      <div className="back-bar">
        <Back />
      </div>
      <LiveExecution executionId={executionId} />
    </>
  );
}
