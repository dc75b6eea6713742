import { RouterProvider } from "@tanstack/react-router";
import { type ReactElement, useCallback, useRef, useState } from "react";
import { I18nProvider } from "react-aria-components";

import { ask, type Link, type Session } from "@/backend";
import { useLanguage } from "@/i18n";
import { history, newRouter } from "@/router";
import { Described } from "@/screens/shell/Described";
import { SignInScreen } from "@/screens/SignInScreen";
import type { Drafts } from "@/session/drafts";
import { siteOfJob } from "@/session/jobAddress";
import { LiveUpdates } from "@/session/LiveUpdates";
import { QueryScope } from "@/session/QueryScope";
import {
  type LastSignIn,
  type LeaveReason,
  type RestoreFrom,
  SessionProvider,
} from "@/session/SessionProvider";
import { useDraftShelf } from "@/session/useDraftShelf";

interface Entered {
  session: Session;
  link: Link;
  drafts: Drafts;
}

/** The token lives here and nowhere else, so forgetting the session locks the screen. */
export function App(): ReactElement {
  const language = useLanguage();
  const [entered, setEntered] = useState<Entered | null>(null);
  const session = entered?.session ?? null;
  const [moves, setMoves] = useState(0);
  const [lastSignIn, setLastSignIn] = useState<LastSignIn | null>(null);
  const shelf = useDraftShelf();
  const left = useRef<Session>(null);

  const leave = useCallback(
    (reason: LeaveReason, restore?: RestoreFrom): void => {
      // A call refused just after sign-out must not change the reason to "expired".
      if (session === null || (reason === "expired" && left.current === session)) return;
      left.current = session;
      // A late reply to an earlier sign-in must not end the present one.
      setEntered((current) => (current?.session === session ? null : current));
      const { site, account, token } = session;
      const doorbell = reason === "idle" ? session.doorbell : null;
      setLastSignIn({ reason, tenant: site.tenant, user: account.user, doorbell, restore });
      if (reason !== "chosen") return;
      shelf.dropPerson(site.tenant, account.user);
      // If the server cannot be told, the token is forgotten all the same, and expires.
      ask({ type: "signOut" }, token).catch(() => undefined);
    },
    [session, shelf],
  );

  function enter(next: Session, link: Link, landing?: string): void {
    // A printed permit's code opens its job for whoever signs in.
    const stays = lastSignIn === null || resumes(lastSignIn, next) || siteOfJob() !== undefined;
    if (landing !== undefined) history.replace(landing);
    else if (!stays) history.replace("/");
    setEntered({ session: next, link, drafts: shelf.of(next.site.tenant, next.account.user) });
  }

  /** After joining or leaving a server, nothing from the previous store may be kept. */
  function move(): void {
    shelf.dropAll();
    setLastSignIn(null);
    setMoves((count) => count + 1);
    history.replace("/");
  }

  return (
    <I18nProvider locale={language}>
      <QueryScope key={session?.token ?? moves}>
        {entered === null ? (
          <SignInScreen
            lastSignIn={lastSignIn}
            onEnter={enter}
            onMoved={move}
            onReplaced={(tenant) => shelf.dropSite(tenant)}
          />
        ) : (
          <SessionProvider {...entered} leave={leave}>
            <LiveUpdates>
              <Described>
                <Screens />
              </Described>
            </LiveUpdates>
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
function resumes(lastSignIn: LastSignIn, session: Session): boolean {
  return (
    lastSignIn.reason !== "chosen" &&
    lastSignIn.tenant === session.site.tenant &&
    lastSignIn.user === session.account.user
  );
}
