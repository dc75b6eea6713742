import "./shell.css";

import { Outlet } from "@tanstack/react-router";
import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Brand } from "@/components/Brand";
import { Button } from "@/components/Button";
import { type Mode, ModeLabel } from "@/components/ModeLabel";
import { Notice } from "@/components/Notice";
import { Preferences } from "@/components/Preferences";
import { Alarms } from "@/features/alarms/Alarms";
import { AskBox } from "@/features/ask/AskBox";
import { CompareProvider } from "@/features/compare/CompareProvider";
import { StaleDemo } from "@/features/entry/StaleDemo";
import { InboxProvider } from "@/features/inbox/InboxProvider";
import { SimulatorProvider } from "@/features/simulator/SimulatorProvider";
import { VerificationProvider } from "@/features/verify/VerificationProvider";
import { Warnings, WatchBanner } from "@/features/watch/Watch";
import { useSession } from "@/session/SessionProvider";
import { useLiveUpdates } from "@/session/useLiveUpdates";

import { JournalStatus } from "./JournalStatus";
import { Navigation } from "./Navigation";

/** What outlasts a change of screen, until the person signs out. */
function Lasting({ children }: { children: ReactNode }): ReactElement {
  return (
    <InboxProvider>
      <VerificationProvider>
        <CompareProvider>
          <SimulatorProvider>{children}</SimulatorProvider>
        </CompareProvider>
      </VerificationProvider>
    </InboxProvider>
  );
}

/** The frame around every screen. */
export function Shell(): ReactElement {
  const { t } = useTranslation();
  const { site, account, mayRead, leave } = useSession();
  const connected = useLiveUpdates();
  const mode: Mode = site.demo === null ? "live" : "demo";

  return (
    <Lasting>
      <div className="shell" data-mode={mode}>
        <header className="top-bar">
          <Brand />
          {mayRead && <AskBox />}
          <div className="who">
            <ModeLabel mode={mode} />
            <span>
              {site.name} · <strong>{account.name}</strong>
            </span>
            <Button variant="link" onPress={() => leave("chosen")}>
              {t("shell.signOut")}
            </Button>
          </div>
        </header>
        <Navigation />
        <main>
          <Alarms />
          <WatchBanner />
          {/* Others have these in the inbox. An administrator has none, and is who can mend them. */}
          {!mayRead && <Warnings />}
          {!connected && (
            <Notice tone="FAILED" role="alert">
              {t("shell.disconnected")}
            </Notice>
          )}
          {site.demo !== null && <StaleDemo demo={site.demo} onRestarted={() => leave("chosen")} />}
          <Outlet />
        </main>
        <footer className="status-bar">
          <JournalStatus />
          <Preferences />
        </footer>
      </div>
    </Lasting>
  );
}
