import { createContext, type ReactElement, type ReactNode, use, useMemo } from "react";

import { type Ask, ask, CallError, type Session } from "@/backend";

import { useIdleLock } from "./useIdleLock";

export type LeaveReason = "chosen" | "idle" | "expired";

/** Who was last signed in, and why they no longer are. */
export interface Departure {
  reason: LeaveReason;
  tenant: string;
  user: string;
}

interface SignedIn extends Omit<Session, "token"> {
  ask: Ask;
  leave: (reason: LeaveReason) => void;
}

interface Props {
  session: Session;
  leave: (reason: LeaveReason) => void;
  children: ReactNode;
}

const SessionContext = createContext<SignedIn | null>(null);

export function SessionProvider({ session, leave, children }: Props): ReactElement {
  useIdleLock(() => leave("idle"));

  const signedIn = useMemo((): SignedIn => {
    const { token, ...rest } = session;
    return {
      ...rest,
      leave,
      ask: (request, options) =>
        ask(request, token, options).catch((error: unknown) => {
          if (error instanceof CallError && error.code === "SIGNED_OUT") leave("expired");
          throw error;
        }),
    };
  }, [session, leave]);

  return <SessionContext value={signedIn}>{children}</SessionContext>;
}

export function useSession(): SignedIn {
  const signedIn = use(SessionContext);
  if (signedIn === null) throw new Error("useSession needs a SessionProvider");
  return signedIn;
}
