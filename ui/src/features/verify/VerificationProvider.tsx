import { useMutation, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactElement, type ReactNode, use } from "react";

import type { Verification } from "@/backend";
import { type LongCall, useLongCall } from "@/session/useLongCall";

interface Options {
  deep: boolean;
  head: string | null;
  /** Stops releases if the head is not there. */
  stop?: boolean;
}

interface Verifying extends Omit<LongCall, "ask"> {
  /** What the last run was asked for. */
  options: Options | undefined;
  running: boolean;
  result: Verification | undefined;
  error: Error | null;
  start: (options: Options) => void;
  forget: () => void;
}

const VerificationContext = createContext<Verifying | null>(null);

/** The last verification of this sign-in. It goes on while the person looks at other screens. */
export function VerificationProvider({ children }: { children: ReactNode }): ReactElement {
  const { ask, ...call } = useLongCall();
  const queries = useQueryClient();
  const verify = useMutation({
    mutationFn: (options: Options) => ask({ type: "verify", ...options }),
    // A failure raises the store's alarm. A damaged journal may send no update, so read it now.
    onSettled: () => void queries.invalidateQueries({ queryKey: ["inbox"] }),
  });
  const verifying: Verifying = {
    ...call,
    options: verify.variables,
    running: verify.isPending,
    result: verify.data,
    error: verify.error,
    start: verify.mutate,
    forget: () => {
      if (!verify.isPending) verify.reset();
    },
  };
  return <VerificationContext value={verifying}>{children}</VerificationContext>;
}

export function useVerification(): Verifying {
  const verifying = use(VerificationContext);
  if (verifying === null) throw new Error("useVerification needs a VerificationProvider");
  return verifying;
}
