import { RouterProvider } from "@tanstack/react-router";
import { type ReactElement, useCallback, useRef, useState } from "react";
import { I18nProvider } from "react-aria-components";

import type { Session } from "@/backend";
import { Entry } from "@/features/entry/Entry";
import { useLanguage } from "@/i18n";
import { history, newRouter } from "@/router";
import { QueryScope } from "@/session/QueryScope";
import {
  type Departure,
  type LeaveReason,
  type RestoreFrom,
  SessionProvider,
} from "@/session/SessionProvider";

/** The token lives here and nowhere else, so forgetting the session is signing out. */
export function App(): ReactElement {
  const language = useLanguage();
  const [session, setSession] = useState<Session | null>(null);
  const [departure, setDeparture] = useState<Departure | null>(null);
  const left = useRef<Session>(null);

  const leave = useCallback(
    (reason: LeaveReason, restore?: RestoreFrom): void => {
      // A call still under way is refused after they have left, which is not why they left.
      if (session === null || (reason === "expired" && left.current === session)) return;
      left.current = session;
      // A late reply to an earlier sign-in must not end the present one.
      setSession((current) => (current === session ? null : current));
      setDeparture({ reason, tenant: session.site.tenant, user: session.account.user, restore });
    },
    [session],
  );

  function enter(next: Session, landing?: string): void {
    if (landing !== undefined) history.replace(landing);
    else if (departure !== null && !resumes(departure, next)) history.replace("/");
    setSession(next);
  }

  return (
    <I18nProvider locale={language}>
      <QueryScope key={session?.token}>
        {session === null ? (
          <Entry departure={departure} onEnter={enter} />
        ) : (
          <SessionProvider session={session} leave={leave}>
            <Screens />
          </SessionProvider>
        )}
      </QueryScope>
    </I18nProvider>
  );
}

function Screens(): ReactElement {
  const [router] = useState(newRouter);
  return <RouterProvider router={router} />;
}

/** Someone who was interrupted comes back to what they were reading. */
function resumes(departure: Departure, session: Session): boolean {
  return (
    departure.reason !== "chosen" &&
    departure.tenant === session.site.tenant &&
    departure.user === session.account.user
  );
}
