import { createContext, type ReactElement, type ReactNode, use, useMemo, useState } from "react";

import {
  type Ask,
  ask,
  type Backup,
  hasCode,
  type Link,
  type Session,
  type SiteView,
} from "@/backend";

import type { Drafts } from "./drafts";
import { Outbox } from "./outbox";
import { type PutOff, useIdleLock } from "./useIdleLock";

export type LeaveReason = "chosen" | "idle" | "expired" | "passphrase";

export type RestoreFrom = { site: SiteView; backup: Backup } | "file";

/** Who was last signed in, and why they no longer are. */
export interface LastSignIn {
  reason: LeaveReason;
  tenant: string;
  user: string;
  /** Kept only by the idle lock, so that the locked screen can say when something waits. */
  doorbell: string | null;
  /** They left to restore a backup. */
  restore?: RestoreFrom;
}

interface SignedIn extends Omit<Session, "token"> {
  /** As it was at sign-in. A console joins and leaves only while nobody is signed in. */
  link: Link;
  ask: Ask;
  drafts: Drafts;
  outbox: Outbox;
  putOffLock: PutOff;
  leave: (reason: LeaveReason, restore?: RestoreFrom) => void;
}

interface Props {
  session: Session;
  link: Link;
  drafts: Drafts;
  leave: (reason: LeaveReason, restore?: RestoreFrom) => void;
  children: ReactNode;
}

const SessionContext = createContext<SignedIn | null>(null);

export function SessionProvider({ session, link, drafts, leave, children }: Props): ReactElement {
  const putOffLock = useIdleLock(() => leave("idle"));
  const [outbox] = useState(() => new Outbox(session.site.tenant, session.account.user));

  const signedIn = useMemo((): SignedIn => {
    const { token, ...rest } = session;
    return {
      ...rest,
      link,
      drafts,
      outbox,
      putOffLock,
      leave,
      ask: (request, options) =>
        ask(request, token, options).catch((error: unknown) => {
          if (hasCode(error, "SIGNED_OUT")) leave("expired");
          throw error;
        }),
    };
  }, [session, link, drafts, outbox, putOffLock, leave]);

  return <SessionContext value={signedIn}>{children}</SessionContext>;
}

export function useSession(): SignedIn {
  const signedIn = use(SessionContext);
  if (signedIn === null) throw new Error("useSession needs a SessionProvider");
  return signedIn;
}
