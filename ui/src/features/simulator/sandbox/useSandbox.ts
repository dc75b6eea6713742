import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";

import type { BundleChoice, Sandbox, StepReport } from "@/backend";
import { useSession } from "@/session/SessionProvider";

import { type Scenario, type Step, watched } from "../scenario";

export type OpenSandbox = Omit<Sandbox, "scenario"> & { scenario: Scenario };

export interface Sandboxing {
  open: OpenSandbox | null;
  run: UseMutationResult<StepReport[], Error, { scenario: Scenario; bundle: BundleChoice }>;
  /** Both run the scenario from its start. */
  start: (sandbox: Sandbox) => void;
  setSteps: (steps: Step[]) => void;
}

export function useSandbox(bundle: BundleChoice): Sandboxing {
  const { ask } = useSession();
  const [open, setOpen] = useState<OpenSandbox | null>(null);
  const run: Sandboxing["run"] = useMutation({
    mutationFn: async (asked) => {
      const files = { "sandbox.json": watched(asked.scenario) };
      const { reports, problems } = await ask({ type: "simulate", files, bundle: asked.bundle });
      if (reports[0] === undefined) throw new Error(problems.join("\n"));
      return reports[0].steps;
    },
  });

  function play(sandbox: OpenSandbox): void {
    setOpen(sandbox);
    run.mutate({ scenario: sandbox.scenario, bundle });
  }

  return {
    open,
    run,
    start: (sandbox) => play({ ...sandbox, scenario: sandbox.scenario as unknown as Scenario }),
    setSteps: (steps) => {
      if (open !== null) play({ ...open, scenario: { ...open.scenario, steps } });
    },
  };
}
