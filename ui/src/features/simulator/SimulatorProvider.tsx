import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { createContext, type ReactElement, type ReactNode, use, useMemo, useState } from "react";

import type { BundleChoice, ExecutionView, Suite } from "@/backend";
import type { Files } from "@/records/bundles/files";
import { useSession } from "@/session/SessionProvider";
import { type LongCall, useLongCall } from "@/session/useLongCall";

import { type Sandboxing, useSandbox } from "./sandbox/useSandbox";
import { readScenarios } from "./suite/readScenarios";

export const ACTIVE = "active";
export const DRAFT = "draft";

interface Simulating {
  hasDraft: boolean;
  /** `ACTIVE`, `DRAFT` or a hash. */
  chosen: string;
  choose: (chosen: string) => void;
  /** A result is shown only while this is the same object that it was run with. */
  bundle: BundleChoice;
  /** With null for files, it runs the bundle's own cases. */
  suite: UseMutationResult<Suite, Error, { files: File[] | null; bundle: BundleChoice }>;
  suiteCall: LongCall;
  rehearsal: UseMutationResult<ExecutionView, Error, { permit: string; bundle: BundleChoice }>;
  sandbox: Sandboxing;
}

interface Props {
  /** Unsaved edits to the bundle in force, or null if there are none. */
  draft: Files | null;
  children: ReactNode;
}

const SimulatorContext = createContext<Simulating | null>(null);

/** Keeps the sandbox and the results while the person looks at other screens. */
export function SimulatorProvider({ draft, children }: Props): ReactElement {
  const { ask } = useSession();
  // Whoever has a draft has come to try it.
  const [wanted, choose] = useState(DRAFT);
  const chosen = wanted === DRAFT && draft === null ? ACTIVE : wanted;
  const files = chosen === DRAFT ? draft : null;
  const bundle = useMemo((): BundleChoice => {
    if (files !== null) return { type: "draft", bundle: { files } };
    return chosen === ACTIVE ? { type: "active" } : { type: "stored", hash: chosen };
  }, [chosen, files]);

  const suiteCall = useLongCall();
  const suite: Simulating["suite"] = useMutation({
    mutationFn: async (run) =>
      suiteCall.ask({
        type: "simulate",
        files: run.files === null ? {} : await readScenarios(run.files),
        bundle: run.bundle,
      }),
  });
  const rehearsal: Simulating["rehearsal"] = useMutation({
    mutationFn: (run) => ask({ type: "rehearse", ...run }),
  });
  const sandbox = useSandbox();

  return (
    <SimulatorContext
      value={{
        hasDraft: draft !== null,
        chosen,
        choose,
        bundle,
        suite,
        suiteCall,
        rehearsal,
        sandbox,
      }}
    >
      {children}
    </SimulatorContext>
  );
}

export function useSimulating(): Simulating {
  const simulating = use(SimulatorContext);
  if (simulating === null) throw new Error("useSimulating needs a SimulatorProvider");
  return simulating;
}
