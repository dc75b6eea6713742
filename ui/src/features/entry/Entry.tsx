import "./entry.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";

import { ask, type Session, type SiteView } from "@/backend";
import { Brand } from "@/components/Brand";
import { Preferences } from "@/components/Preferences";
import { Failure, Loading } from "@/components/States";
import type { Departure, RestoreFrom } from "@/session/SessionProvider";

import { FirstRun } from "./FirstRun";
import { OtherSites } from "./OtherSites";
import { Recover } from "./Recover";
import { Restore } from "./Restore";
import { SetUp } from "./setup/SetUp";
import { SignIn } from "./SignIn";

type Errand =
  { type: "setUp" } | { type: "recover"; site: SiteView } | { type: "restore"; from: RestoreFrom };

interface Props {
  departure: Departure | null;
  /** With the screen to begin at, if it is not the usual one. */
  onEnter: (session: Session, landing?: string) => void;
}

/** Everything before someone is signed in. */
export function Entry(props: Props): ReactElement {
  return (
    <div className="entry">
      <header>
        <Brand />
        <Preferences />
      </header>
      <main className="card stack">
        <Step {...props} />
      </main>
    </div>
  );
}

function Step({ departure, onEnter }: Props): ReactElement {
  const [tenant, setTenant] = useState(departure?.tenant);
  const [errand, setErrand] = useState<Errand | null>(
    departure?.restore === undefined ? null : { type: "restore", from: departure.restore },
  );
  const sites = useQuery({ queryKey: ["sites"], queryFn: () => ask({ type: "sites" }) });
  const back = (): void => setErrand(null);

  async function open(site: SiteView): Promise<void> {
    await sites.refetch();
    setTenant(site.tenant);
    back();
  }

  async function begin(site: SiteView, session: Session | null): Promise<void> {
    if (session === null) await open(site);
    else onEnter(session, session.mayChange.includes("import.apply") ? "/people/import" : "/");
  }

  const demo = useMutation({
    mutationFn: () => ask({ type: "startDemo", reset: false }),
    onSuccess: open,
  });

  const known = sites.data ?? [];
  const site =
    known.find((each) => each.tenant === tenant) ??
    known.find((each) => each.demo === null) ??
    known[0];

  // Whatever becomes of the list of sites, a code that is shown only once stays on screen.
  if (errand?.type === "setUp")
    return <SetUp taken={known.map((each) => each.tenant)} onDone={begin} onBack={back} />;
  if (errand?.type === "recover") return <Recover site={errand.site} onBack={back} />;
  if (errand?.type === "restore") {
    const kept = errand.from === "file" ? null : errand.from;
    return <Restore kept={kept} onRestored={open} onBack={back} />;
  }
  if (sites.isError) return <Failure error={sites.error} onRetry={sites.refetch} />;
  if (sites.isPending) return <Loading />;

  const ways = {
    demo,
    onSetUp: () => setErrand({ type: "setUp" }),
    onRestore: () => setErrand({ type: "restore", from: "file" }),
  };
  if (site === undefined) return <FirstRun {...ways} />;

  return (
    <>
      <SignIn
        key={site.tenant}
        site={site}
        departure={departure?.tenant === site.tenant ? departure : null}
        onEnter={(session) => onEnter(session)}
        onForgot={() => setErrand({ type: "recover", site })}
        onDemoRestarted={() => void sites.refetch()}
      />
      <OtherSites sites={known} tenant={site.tenant} onPick={setTenant} {...ways} />
    </>
  );
}
