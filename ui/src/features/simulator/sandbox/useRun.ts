import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";

import type { BundleChoice, StepReport } from "@/backend";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

import { type Scenario, watched } from "../scenario";

interface Run {
  /** One for each step. Undefined until this very scenario has run with this very bundle. */
  seen: StepReport[] | undefined;
  error: Error | null;
  retry: () => void;
}

/** Reruns the scenario at every change to it. A query would also rerun at every journal entry. */
export function useRun(scenario: Scenario, bundle: BundleChoice): Run {
  const { ask } = useSession();
  const language = useLanguage();
  const { mutate, variables, data, error } = useMutation({
    mutationFn: async (asked: { scenario: Scenario; bundle: BundleChoice }) => {
      const files = { "sandbox.json": watched(asked.scenario) };
      const { reports, problems } = await ask({ type: "simulate", files, bundle: asked.bundle });
      if (reports[0] === undefined) throw new Error(problems.join("\n"));
      return reports[0].steps;
    },
  });
  useEffect(() => mutate({ scenario, bundle }), [mutate, scenario, bundle, language]);

  const current = variables?.scenario === scenario && variables.bundle === bundle;
  return {
    seen: current ? data : undefined,
    error: current ? error : null,
    retry: () => mutate({ scenario, bundle }),
  };
}
