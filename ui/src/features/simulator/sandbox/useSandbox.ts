import { useTranslation } from "react-i18next";

import type { Sandbox } from "@/backend";
import { useSession } from "@/session/SessionProvider";
import { useDraft, useDraftLabel } from "@/session/useDraft";

import { fieldsOf, patched, type Scenario, type Step } from "../scenario";

export type OpenSandbox = Omit<Sandbox, "scenario"> & { scenario: Scenario };

export interface Sandboxing {
  open: OpenSandbox | null;
  start: (sandbox: Sandbox) => void;
  setSteps: (steps: Step[]) => void;
  /** Copies in these people's records, if they are not all there. What the copy has of them stays. */
  bringIn: (people: string[]) => Promise<void>;
}

export function useSandbox(): Sandboxing {
  const { t } = useTranslation();
  const { ask } = useSession();
  const draft = useDraft<{ open: OpenSandbox | null }>(["sandbox"], { open: null });
  useDraftLabel(draft, t("drafts.sandbox"), "#/simulator?tab=sandbox");
  const { open } = draft.value;
  const change = (fields: (before: OpenSandbox) => Partial<OpenSandbox>): void =>
    draft.edit((kept) => ({ open: kept.open && { ...kept.open, ...fields(kept.open) } }));
  return {
    open,
    start: (sandbox) => {
      // The steps that were half typed for the last one go with it.
      draft.forget();
      draft.edit({ open: { ...sandbox, scenario: sandbox.scenario as unknown as Scenario } });
    },
    setSteps: (steps) => change(({ scenario }) => ({ scenario: { ...scenario, steps } })),
    bringIn: async (wanted) => {
      const people = wanted.filter((id) => open?.whole?.includes(id) === false);
      if (people.length === 0) return;
      const copied = await ask({ type: "sandbox", from: { type: "people", people } });
      const theirs = fieldsOf(fieldsOf(copied.scenario).site);
      delete theirs.users;
      change(({ scenario, whole }) => ({
        scenario: { ...scenario, site: patched(theirs, scenario.site) },
        whole: [...(whole ?? []), ...people],
      }));
    },
  };
}
