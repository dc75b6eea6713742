import { useTranslation } from "react-i18next";

import type { Sandbox } from "@/backend";
import { useDraft, useDraftLabel } from "@/session/useDraft";

import type { Scenario, Step } from "../scenario";

export type OpenSandbox = Omit<Sandbox, "scenario"> & { scenario: Scenario };

export interface Sandboxing {
  open: OpenSandbox | null;
  start: (sandbox: Sandbox) => void;
  setSteps: (steps: Step[]) => void;
}

export function useSandbox(): Sandboxing {
  const { t } = useTranslation();
  const draft = useDraft<{ open: OpenSandbox | null }>(["sandbox"], { open: null });
  useDraftLabel(draft, t("drafts.sandbox"), "#/simulator?tab=sandbox");
  const { open } = draft.value;
  const setOpen = (next: OpenSandbox | null): void => draft.edit({ open: next });
  return {
    open,
    start: (sandbox) => {
      // The steps that were half typed for the last one go with it.
      draft.forget();
      setOpen({ ...sandbox, scenario: sandbox.scenario as unknown as Scenario });
    },
    setSteps: (steps) => setOpen(open && { ...open, scenario: { ...open.scenario, steps } }),
  };
}
