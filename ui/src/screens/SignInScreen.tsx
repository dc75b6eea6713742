import "@/features/sign-in/sign-in.css";

import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";

import { ask, isPassing, type Link, type Session, type SiteView } from "@/backend";
import { Brand } from "@/components/Brand";
import { Preferences } from "@/components/Preferences";
import { Failure, Loading } from "@/components/States";
import { Leave } from "@/features/link/Leave";
import { LockedBell } from "@/features/notifications/LockedBell";
import { FirstRun, type WaysIn } from "@/features/sign-in/FirstRun";
import { Join } from "@/features/sign-in/Join";
import { NoSite } from "@/features/sign-in/NoSite";
import { OtherSites } from "@/features/sign-in/OtherSites";
import { useLink, useSites } from "@/features/sign-in/queries";
import { Recover } from "@/features/sign-in/Recover";
import { Restore } from "@/features/sign-in/Restore";
import { SetUp } from "@/features/sign-in/setup/SetUp";
import { SignIn } from "@/features/sign-in/SignIn";
import { Unreachable } from "@/features/sign-in/Unreachable";
import { Unsent } from "@/features/sign-in/Unsent";
import { useSiteOfJob } from "@/session/jobAddress";
import type { LastSignIn, RestoreFrom } from "@/session/SessionProvider";

type Errand =
  | { type: "setUp" }
  | { type: "join" }
  | { type: "recover"; site: SiteView }
  | { type: "restore"; from: RestoreFrom };

interface Props {
  lastSignIn: LastSignIn | null;
  /** With the screen to begin at, if it is not the usual one. */
  onEnter: (session: Session, link: Link, landing?: string) => void;
  /** The console has joined a server, or left one. */
  onMoved: () => void;
  /** A site's records have been restored, or its demo started again. */
  onReplaced: (tenant: string) => void;
}

/** Everything before someone is signed in. */
export function SignInScreen(props: Props): ReactElement {
  const link = useLink();
  return (
    <div className="sign-in">
      <header>
        <Brand />
        <Preferences />
      </header>
      <main className="card stack">
        {link.data === undefined ? (
          <Unanswered query={link} />
        ) : (
          <Step {...props} link={link.data} />
        )}
        {link.data?.kind === "JOINED" && <Leave link={link.data} onLeft={props.onMoved} />}
      </main>
    </div>
  );
}

function Unanswered({ query }: { query: UseQueryResult }): ReactElement {
  if (query.isError) return <Failure error={query.error} onRetry={query.refetch} />;
  return isPassing(query.failureReason) ? (
    <Unreachable failure={query.failureReason} />
  ) : (
    <Loading />
  );
}

function Step(props: Props & { link: Link }): ReactElement {
  const { lastSignIn, link, onEnter, onMoved, onReplaced } = props;
  const [picked, setTenant] = useState<string>();
  const scanned = useSiteOfJob();
  const tenant = picked ?? scanned ?? lastSignIn?.tenant;
  const [errand, setErrand] = useState<Errand | null>(
    lastSignIn?.restore === undefined ? null : { type: "restore", from: lastSignIn.restore },
  );
  const sites = useSites();
  const back = (): void => setErrand(null);

  async function open(site: SiteView): Promise<void> {
    await sites.refetch();
    setTenant(site.tenant);
    back();
  }

  async function begin(site: SiteView, session: Session | null): Promise<void> {
    if (session === null) await open(site);
    else
      onEnter(session, link, session.mayChange.includes("import.apply") ? "/people/import" : "/");
  }

  const demo = useMutation({
    mutationFn: () => ask({ type: "startDemo", reset: false, history: true }),
    onSuccess: open,
  });

  const known = sites.data ?? [];
  const site =
    known.find((each) => each.tenant === tenant) ??
    known.find((each) => each.demo === null) ??
    known[0];

  // These come before the list's errors, so that a recovery code, shown only once, stays on screen.
  if (errand?.type === "setUp")
    return <SetUp taken={known.map((each) => each.tenant)} onDone={begin} onBack={back} />;
  if (errand?.type === "join") return <Join onJoined={onMoved} onBack={back} />;
  if (errand?.type === "recover") return <Recover site={errand.site} onBack={back} />;
  if (errand?.type === "restore") {
    const kept = errand.from === "file" ? null : errand.from;
    return (
      <Restore
        kept={kept}
        onRestored={(restored) => {
          onReplaced(restored.tenant);
          return open(restored);
        }}
        onBack={back}
      />
    );
  }
  if (!sites.isSuccess) return <Unanswered query={sites} />;

  const ways: WaysIn = {
    demo,
    onSetUp: () => setErrand({ type: "setUp" }),
    onRestore: () => setErrand({ type: "restore", from: "file" }),
    onJoin: link.kind === "OWN" ? () => setErrand({ type: "join" }) : null,
  };
  const unreachable = <Unreachable failure={sites.failureReason} />;
  if (site === undefined) {
    return (
      <>
        {unreachable}
        {link.maySetUp ? <FirstRun {...ways} /> : <NoSite />}
      </>
    );
  }

  return (
    <>
      {unreachable}
      <Unsent tenant={site.tenant} />
      <SignIn
        key={site.tenant}
        site={site}
        link={link}
        lastSignIn={lastSignIn?.tenant === site.tenant ? lastSignIn : null}
        bell={(doorbell) => <LockedBell doorbell={doorbell} link={link} />}
        onEnter={(session) => onEnter(session, link)}
        onForgot={() => setErrand({ type: "recover", site })}
        onDemoRestarted={() => {
          onReplaced(site.tenant);
          void sites.refetch();
        }}
      />
      <OtherSites
        sites={known}
        tenant={site.tenant}
        onPick={setTenant}
        ways={link.maySetUp ? ways : null}
      />
    </>
  );
}
