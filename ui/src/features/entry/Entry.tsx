import "./entry.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";

import { ask, type Session, type SiteView } from "@/backend";
import { Brand } from "@/components/Brand";
import { Preferences } from "@/components/Preferences";
import { Failure, Loading } from "@/components/States";
import type { Departure } from "@/session/SessionProvider";

import { FirstRun } from "./FirstRun";
import { OtherSites } from "./OtherSites";
import { SetUp } from "./SetUp";
import { SignIn } from "./SignIn";

interface Props {
  departure: Departure | null;
  onEnter: (session: Session) => void;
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
  const [settingUp, setSettingUp] = useState(false);
  const sites = useQuery({ queryKey: ["sites"], queryFn: () => ask({ type: "sites" }) });

  async function open(site: SiteView): Promise<void> {
    await sites.refetch();
    setTenant(site.tenant);
    setSettingUp(false);
  }

  const demo = useMutation({
    mutationFn: () => ask({ type: "startDemo", reset: false }),
    onSuccess: open,
  });

  if (settingUp) return <SetUp onCreated={open} onBack={() => setSettingUp(false)} />;
  if (sites.isError) return <Failure error={sites.error} onRetry={sites.refetch} />;
  if (sites.isPending) return <Loading />;

  const ways = { demo, onSetUp: () => setSettingUp(true) };
  const site =
    sites.data.find((each) => each.tenant === tenant) ??
    sites.data.find((each) => each.demo === null) ??
    sites.data[0];
  if (site === undefined) return <FirstRun {...ways} />;

  return (
    <>
      <SignIn
        key={site.tenant}
        site={site}
        departure={departure?.tenant === site.tenant ? departure : null}
        onEnter={onEnter}
        onDemoRestarted={() => void sites.refetch()}
      />
      <OtherSites sites={sites.data} tenant={site.tenant} onPick={setTenant} {...ways} />
    </>
  );
}
