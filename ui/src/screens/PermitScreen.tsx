import "@/features/permit/permit.css";
import "@/features/execution/execution.css";

import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { PermitFile } from "@/backend";
import { Notice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { Analyses } from "@/features/fieldwork/Analyses";
import { Checklists } from "@/features/fieldwork/Checklists";
import { GasTests } from "@/features/fieldwork/GasTests";
import { Isolations } from "@/features/fieldwork/Isolations";
import { AcceptDialog, Unbriefed } from "@/features/job/Briefing";
import { isWorkedUnder } from "@/features/job/crew";
import { FireWatch } from "@/features/job/FireWatch";
import { hasLocks, Locks } from "@/features/job/Locks";
import { Replace } from "@/features/job/Replace";
import { Sharing } from "@/features/job/Sharing";
import { WhoIsInside } from "@/features/job/WhoIsInside";
import { PermitForm } from "@/features/permit/form/PermitForm";
import {
  CancelDialog,
  CloseDialog,
  ExtendDialog,
  HandBackDialog,
  HandOverDialog,
  PaperDialog,
} from "@/features/permit/LifeDialogs";
import { NextAction } from "@/features/permit/NextAction";
import { Notes } from "@/features/permit/Notes";
import { PermitRecord } from "@/features/permit/PermitRecord";
import { PlainRecords } from "@/features/permit/PlainRecords";
import type { Step } from "@/features/permit/steps";
import { WouldBlock } from "@/features/permit/WouldBlock";
import { PermitAssets } from "@/features/plant/PermitAssets";
import { SandboxLink } from "@/features/simulator/SandboxLink";
import { SwapWorker } from "@/features/simulator/swap/SwapWorker";
import { AlertList } from "@/features/watch/AlertList";
import { Attachments } from "@/records/attachments/Attachments";
import { useFields } from "@/records/described/kinds";
import { JobLink } from "@/records/job/JobLink";
import { type Job, useJob } from "@/records/job/useJob";
import { copyOf } from "@/records/permits/draft";
import { StandingNow } from "@/records/permits/StandingNow";
import { SuspendDialog } from "@/records/permits/SuspendDialog";
import { usePermit } from "@/records/queries";
import { useSession } from "@/session/SessionProvider";

const DIALOGS = {
  extend: ExtendDialog,
  handBack: HandBackDialog,
  close: CloseDialog,
  recordPaper: PaperDialog,
  cancel: CancelDialog,
  suspend: SuspendDialog,
};

export function PermitScreen(): ReactElement {
  const { permitId } = useParams({ from: "/permits/$permitId" });
  const query = usePermit(permitId);
  const { job, query: jobQuery } = useJob(permitId);
  // Both at once, or the second would move the page under the pointer.
  if (query.isPending || !jobQuery.isFetched) return <Loading />;
  // What could not be refreshed is hidden and not unmounted, so an open form keeps what was typed.
  return (
    <>
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.data !== undefined && (
        <article className="pane permit" hidden={query.isError}>
          <PermitPage id={permitId} file={query.data} job={job} jobError={jobQuery.error} />
        </article>
      )}
    </>
  );
}

interface PageProps {
  id: string;
  file: PermitFile;
  job: Job | undefined;
  jobError: Error | null;
}

function PermitPage({ id, file, job, jobError }: PageProps): ReactElement {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const fields = useFields("workPermit");
  const { mayRead, mayChange } = useSession();
  const [step, setStep] = useState<Step | "copy" | null>(null);
  const { permit, names, latestExecution: executionId } = file;
  const onClose = (): void => setStep(null);
  const Dialog =
    step === null || step === "save" || step === "copy" || step === "handOver" || step === "accept"
      ? null
      : DIALOGS[step];

  return (
    <>
      <header className="row spread">
        <h1>{permit.title ? `${id} · ${permit.title}` : id}</h1>
        <div className="row links">
          <JobLink id={id} />
          {executionId !== null && (
            <Link className="link" to="/inbox/executions/$executionId" params={{ executionId }}>
              {t("permit.latestCheck")}
            </Link>
          )}
          {mayRead && (
            <Link className="link" to="/executions/timeline/$permitId" params={{ permitId: id }}>
              {t("history.timeline.link")}
            </Link>
          )}
          <SandboxLink permit={id} />
        </div>
      </header>
      <NextAction
        id={id}
        file={file}
        watched={job?.fireWatch?.inspectedAt === null}
        alerts={<AlertList alerts={file.alerts} place="permit" />}
        links={
          <>
            {job !== undefined && <Replace job={job} />}
            {mayRead && <SwapWorker file={file} />}
          </>
        }
        onStep={setStep}
      />
      {jobError !== null && (
        <Notice tone="UNKNOWN">
          {t("job.unread")} {jobError.message}
        </Notice>
      )}
      {job !== undefined && <AtTheJob job={job} />}
      {file.sourceProblems.map((problem) => (
        <Notice key={problem} tone="UNKNOWN">
          {problem}
        </Notice>
      ))}
      {file.notices.map((notice) => (
        <Notice key={notice} tone="CONFLICT">
          {notice}
        </Notice>
      ))}
      {file.precheck !== null && <WouldBlock precheck={file.precheck} />}
      <div className="permit-body">
        <div className="stack">
          <PermitRecord file={file} />
          {(mayRead || mayChange.includes("workPermit.save")) && (
            <PermitAssets tags={permit.assetIds ?? []} />
          )}
          <Isolations id={id} file={file}>
            {job !== undefined && (
              <>
                <Sharing job={job} />
                {hasLocks(job) && <h3 className="eyebrow">{t("job.locks.section")}</h3>}
                <Locks job={job} />
              </>
            )}
          </Isolations>
          <Attachments of="permit" to={{ kind: "permits", owner: id }} may={file.may} />
        </div>
        <div className="stack">
          <Notes notes={file.notes} />
          <Analyses id={id} file={file} />
          <div className="permit-gas stack">
            <GasTests id={id} file={file} />
            <Checklists id={id} file={file} />
          </div>
        </div>
      </div>
      <PlainRecords id={id} file={file} />
      {Dialog !== null && <Dialog id={id} file={file} onClose={onClose} />}
      {step === "accept" && job !== undefined && (
        <AcceptDialog job={job} onClose={onClose}>
          {file.now?.clear === false && <StandingNow now={file.now} />}
        </AcceptDialog>
      )}
      {step === "handOver" && (
        <HandOverDialog id={id} file={file} onClose={onClose} onNewCrew={() => setStep("copy")} />
      )}
      {step === "save" && <PermitForm from={permit} names={names} onClose={onClose} />}
      {step === "copy" && (
        <PermitForm
          from={copyOf(permit, fields)}
          original={id}
          names={names}
          onClose={onClose}
          onSaved={(permitId) => void navigate({ to: "/permits/$permitId", params: { permitId } })}
        />
      )}
    </>
  );
}

function AtTheJob({ job }: { job: Job }): ReactElement {
  const mayBeInside = isWorkedUnder(job) || job.inside.length > 0 || !job.isCounted;
  return (
    <>
      <FireWatch job={job} />
      {mayBeInside && <WhoIsInside job={job} />}
      <Unbriefed job={job} />
    </>
  );
}
