import "./shell.css";

import { Outlet, useMatch } from "@tanstack/react-router";
import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Brand } from "@/components/Brand";
import { Button } from "@/components/Button";
import { DialogAlerts } from "@/components/Modal";
import { type Mode, ModeLabel } from "@/components/ModeLabel";
import { ErrorNotice } from "@/components/Notice";
import { Preferences } from "@/components/Preferences";
import { Alarms } from "@/features/alarms/Alarms";
import { AskBox } from "@/features/ask/AskBox";
import { LastAnswerProvider } from "@/features/ask/LastAnswer";
import { CompareProvider, useComparing } from "@/features/compare/CompareProvider";
import { OutboxNotices } from "@/features/job/OutboxNotices";
import { CutOffBanner } from "@/features/link/CutOffBanner";
import { JoinedTo } from "@/features/link/JoinedTo";
import { InboxBell } from "@/features/notifications/InboxBell";
import { NotifyOffer } from "@/features/notifications/NotifyOffer";
import { PersonDialog } from "@/features/people/PersonDialog";
import { StaleDemo } from "@/features/sign-in/StaleDemo";
import { SimulatorProvider } from "@/features/simulator/SimulatorProvider";
import { useVerification, VerificationProvider } from "@/features/verify/VerificationProvider";
import { Warnings } from "@/features/watch/Warnings";
import { WatchBanner } from "@/features/watch/Watch";
import { AddThingProvider } from "@/records/described/AddThing";
import { ThingForm } from "@/records/described/ThingForm";
import { InboxProvider } from "@/records/inbox/InboxProvider";
import { OpenPersonProvider } from "@/records/people/OpenPerson";
import { RemarksProvider } from "@/records/Remarks";
import { useDescription, useDescriptionQuery } from "@/session/description";
import { useCutOff } from "@/session/LiveUpdates";
import { useSession } from "@/session/SessionProvider";

import { AlertsInDialog } from "./AlertsInDialog";
import { JournalStatus } from "./JournalStatus";
import { KeptDrafts } from "./KeptDrafts";
import { Navigation } from "./Navigation";

/** State that is kept across screens, until the person signs out. */
function Lasting({ children }: { children: ReactNode }): ReactElement {
  return (
    <InboxProvider>
      <DialogAlerts value={<AlertsInDialog />}>
        <RemarksProvider>
          <VerificationProvider>
            <CompareProvider>
              <SimulatorWithDraft>
                <OpenPersonProvider dialog={PersonDialog}>
                  <AddThingProvider form={ThingForm}>
                    <LastAnswerProvider>{children}</LastAnswerProvider>
                  </AddThingProvider>
                </OpenPersonProvider>
              </SimulatorWithDraft>
            </CompareProvider>
          </VerificationProvider>
        </RemarksProvider>
      </DialogAlerts>
    </InboxProvider>
  );
}

/** The simulator can run the bundle that is being edited under Compare. */
function SimulatorWithDraft({ children }: { children: ReactNode }): ReactElement {
  return <SimulatorProvider draft={useComparing().draft}>{children}</SimulatorProvider>;
}

/** Once the store's alarm is accepted, the failed verification behind it is out of date. */
function SiteAlarms(): ReactElement {
  return <Alarms onStoreAccepted={useVerification().forget} />;
}

export function Shell(): ReactElement {
  const atJob = useMatch({ from: "/job/$permitId", shouldThrow: false }) !== undefined;
  return <Lasting>{atJob ? <Outlet /> : <Frame />}</Lasting>;
}

/** Around every screen but a job's, where nothing may come above the verdict. */
function Frame(): ReactElement {
  const { t } = useTranslation();
  const { site, account, mayRead, seesOwn, link, leave } = useSession();
  const cutOff = useCutOff();
  const { languages } = useDescription();
  const undescribed = useDescriptionQuery().error;
  const mode: Mode = site.demo === null ? "live" : "demo";

  return (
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
        {cutOff !== null && <CutOffBanner cutOff={cutOff} />}
        <SiteAlarms />
        <WatchBanner />
        <OutboxNotices />
        <InboxBell />
        <ErrorNotice error={undescribed} />
        {/* Others see these in the inbox. An administrator has no inbox, but is the one who
              can fix them. */}
        {!mayRead && <Warnings />}
        {site.demo !== null && (
          <StaleDemo
            demo={site.demo}
            mayRestart={link.maySetUp}
            onRestarted={() => leave("chosen")}
          />
        )}
        <KeptDrafts />
        <Outlet />
      </main>
      <footer className="status-bar">
        {!seesOwn && <JournalStatus />}
        <div className="status-links row">
          <JoinedTo link={link} />
          {(mayRead || seesOwn) && <NotifyOffer />}
        </div>
        <Preferences oneLanguage={languages.length < 2} />
      </footer>
    </div>
  );
}
