import { useState } from "react";

import type { Sandbox } from "@/backend";

import type { Scenario, Step } from "../scenario";

export type OpenSandbox = Omit<Sandbox, "scenario"> & { scenario: Scenario };

export interface Sandboxing {
  open: OpenSandbox | null;
  start: (sandbox: Sandbox) => void;
  setSteps: (steps: Step[]) => void;
}

export function useSandbox(): Sandboxing {
  const [open, setOpen] = useState<OpenSandbox | null>(null);
  return {
    open,
    start: (sandbox) => setOpen({ ...sandbox, scenario: sandbox.scenario as unknown as Scenario }),
    setSteps: (steps) => setOpen(open && { ...open, scenario: { ...open.scenario, steps } }),
  };
}
