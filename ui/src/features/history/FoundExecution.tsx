import { useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";

import { LiveExecution } from "@/features/execution/ExecutionScreen";

import { Back } from "./Back";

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
