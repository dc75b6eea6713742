import type { ReactNode } from "react";

import type { ExecutionView } from "@/backend";

export interface ExecutionSlot {
  /** `clock` is the simulated time in milliseconds, where it is known. */
  drawExecution: (view: ExecutionView, clock?: number) => ReactNode;
}
