import "@/features/job/job-page.css";

import { Link, useParams, useSearch } from "@tanstack/react-router";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { hasCode, isPassing } from "@/backend";
import { Button } from "@/components/Button";
import { DialogAlerts } from "@/components/Modal";
import { ModeLabel } from "@/components/ModeLabel";
import { Notice } from "@/components/Notice";
import { Preferences } from "@/components/Preferences";
import { Section } from "@/components/Section";
import { Empty, Failure, Loading } from "@/components/States";
import { useAlarms } from "@/features/alarms/useAlarms";
import { GasTestForm } from "@/features/fieldwork/GasTestForm";
import { AcceptDialog, Unbriefed } from "@/features/job/Briefing";
import { nameOf } from "@/features/job/crew";
import { Dock, Silence, TrySound } from "@/features/job/Dock";
import { Emergency } from "@/features/job/Emergency";
import { FireWatch } from "@/features/job/FireWatch";
import { Hazards } from "@/features/job/Hazards";
import { hasLocks, lacksLock, Locks } from "@/features/job/Locks";
import { LeftUnsent, OutboxNotices } from "@/features/job/OutboxNotices";
import { Retest } from "@/features/job/Retest";
import { shownSignal } from "@/features/job/signal";
import { StopWork } from "@/features/job/StopWork";
import { useAlarm } from "@/features/job/useAlarm";
import { useStayOpen } from "@/features/job/useStayOpen";
import { Reasons, Verdict } from "@/features/job/Verdict";
import { WhoIsInside } from "@/features/job/WhoIsInside";
import { HandBackDialog } from "@/features/permit/LifeDialogs";
import { type Job, useJob } from "@/records/job/useJob";
import { type Keeper, useKeeper } from "@/records/job/useKeeper";
import { RemarksProvider } from "@/records/Remarks";
import { useDescription } from "@/session/description";
import { useSession } from "@/session/SessionProvider";

/** A permit at the place of work. It fills the window, with none of the console's frame. */
export function JobScreen(): ReactElement {
  const { t } = useTranslation();
  const { permitId } = useParams({ from: "/job/$permitId" });
  const { site } = useSession();
  const asked = useSearch({ from: "/job/$permitId" }).site ?? site.tenant;
  return (
    <main className="job-page">
      {asked === site.tenant ? (
        <JobPage id={permitId} />
      ) : (
        <>
          <Empty>
            <h1>{t("job.otherSite.title")}</h1>
            <p>{t("job.otherSite.advice", { permit: permitId, asked, site: site.name })}</p>
          </Empty>
          <Footer />
        </>
      )}
    </main>
  );
}

function JobPage({ id }: { id: string }): ReactElement {
  const { t } = useTranslation();
  const { job, query } = useJob(id);
  const keeper = useKeeper(id, job);
  const alarm = useAlarm(job);
  useStayOpen(job !== undefined);
  const isUnseen = job === undefined && hasCode(query.error, "NOT_FOUND");

  // What was said of this job would be taken for the next one's.
  const { outbox } = useSession();
  useEffect(() => () => outbox.forgetRemarks(), [outbox]);

  // Why it stopped, and who is inside, are at the top.
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (alarm.isRinging) scroller.current?.scrollTo(0, 0);
  }, [alarm.isRinging]);

  // A stop can be kept before the first answer has come.
  const mayStop =
    job === undefined
      ? query.error === null || isPassing(query.error)
      : job.may.includes("workPermit.suspend");
  const inDialog = job !== undefined && (shownSignal(job) === "STOP" || !job.isCurrent) && (
    <Verdict job={job}>{alarm.isRinging && <Silence alarm={alarm} />}</Verdict>
  );

  return (
    <DialogAlerts value={inDialog}>
      <RemarksProvider>
        {job !== undefined && <Verdict job={job} />}
        <div className="job-scroller" ref={scroller}>
          {job === undefined ? (
            <div className="job-body stack">
              <h1>{t(isUnseen ? "job.unseen.title" : "job.unknown", { permit: id })}</h1>
              {isUnseen ? (
                <Notice tone="FAILED" role="alert">
                  {t("job.unseen.advice")}
                </Notice>
              ) : query.isError ? (
                <Failure error={query.error} onRetry={query.refetch} />
              ) : (
                <Loading />
              )}
            </div>
          ) : (
            <>
              <Reasons job={job} failure={query.error} />
              <Body job={job} keeper={keeper} />
            </>
          )}
          <Footer id={isUnseen ? undefined : id} />
        </div>
        <div
          className="job-notices stack tight"
          role="group"
          aria-label={t("job.outbox.title")}
          tabIndex={0}
        >
          <OutboxNotices />
        </div>
        <Dock alarm={alarm}>{mayStop && <StopWork id={id} keep={keeper.keep} />}</Dock>
      </RemarksProvider>
    </DialogAlerts>
  );
}

function Body({ job, keeper }: { job: Job; keeper: Keeper }): ReactElement {
  const { t } = useTranslation();
  const { storeAlarm, clockAlarm } = useAlarms();
  const [open, setOpen] = useState<"accept" | "gasTest" | "handBack" | null>(null);
  const onClose = (): void => setOpen(null);
  const { id, may, isCurrent } = job;
  const names = Object.fromEntries(job.crew.map((member) => [member.employeeId, nameOf(member)]));
  // A lock that is still to be hung keeps someone from going in.
  const locksFirst = lacksLock(job);
  const locks = hasLocks(job) && (
    <Section title={t("job.locks.section")}>
      <Locks job={job} />
    </Section>
  );

  return (
    <div className="job-body stack">
      {[storeAlarm, clockAlarm]
        .filter((alarm) => alarm !== null)
        .map((alarm) => (
          <Notice key={alarm} tone="FAILED" role="alert">
            {alarm}
          </Notice>
        ))}
      <LeftUnsent job={job} />
      {may.includes("workPermit.accept") && (
        <Button variant="primary" isDisabled={!isCurrent} onPress={() => setOpen("accept")}>
          {t("permit.offer.accept")}
        </Button>
      )}
      <FireWatch job={job} />
      <WhoIsInside job={job} />
      <Unbriefed job={job} />
      {locksFirst && locks}
      <Retest job={job} onRecord={() => setOpen("gasTest")} />
      <Hazards job={job} />
      <Emergency job={job} />
      {!locksFirst && locks}
      {may.includes("workPermit.handBack") && (
        <Button isDisabled={!isCurrent} onPress={() => setOpen("handBack")}>
          {t("permit.offer.handBack")}
        </Button>
      )}
      {open === "accept" && <AcceptDialog job={job} onClose={onClose} />}
      {open === "gasTest" && (
        <GasTestForm id={id} file={{ ...job, names }} keeper={keeper} onClose={onClose} />
      )}
      {open === "handBack" && <HandBackDialog id={id} file={job} onClose={onClose} />}
    </div>
  );
}

function Footer({ id }: { id?: string }): ReactElement {
  const { t } = useTranslation();
  const { site, account, leave } = useSession();
  const { languages } = useDescription();
  return (
    <div className="job-body job-footer">
      <div className="row links">
        {id !== undefined && (
          <>
            <Link className="link" to="/permits/$permitId" params={{ permitId: id }}>
              {t("permit.open")}
            </Link>
            <TrySound />
          </>
        )}
        <Link className="link" to="/">
          {t("job.home")}
        </Link>
        <Button variant="link" onPress={() => leave("chosen")}>
          {t("shell.signOut")}
        </Button>
      </div>
      <div className="row">
        <ModeLabel mode={site.demo === null ? "live" : "demo"} />
        <span>
          {site.name} · <strong>{account.name}</strong>
        </span>
      </div>
      <Preferences oneLanguage={languages.length < 2} />
    </div>
  );
}
