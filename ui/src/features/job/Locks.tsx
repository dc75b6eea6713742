import "./job.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { LockView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { ChangeDialog, ReasonChange } from "@/records/ChangeDialog";
import type { Job } from "@/records/job/useJob";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { isWorkedUnder, nameOf, type Person, useActsFor } from "./crew";
import { useSigners } from "./useSigners";
import { useTap } from "./useTap";

/** Each worker who is still to hang a lock has a row, which their lock then takes. */
function rowsOf(job: Job): (Person | LockView)[] {
  const { id, permit, crew, locks } = job;
  const needed = (permit.isolationPoints ?? []).length > 0 && isWorkedUnder(job);
  const own = crew.flatMap((member): (Person | LockView)[] => {
    const hung = locks.filter(
      ({ permitId, employeeId }) => permitId === id && employeeId === member.employeeId,
    );
    return hung.length === 0 && needed && member.isWorker && !member.hasLockOn ? [member] : hung;
  });
  return [...own, ...locks.filter((lock) => !own.includes(lock))];
}

export function hasLocks(job: Job): boolean {
  return rowsOf(job).length > 0;
}

export function lacksLock(job: Job): boolean {
  return rowsOf(job).some((row) => !("since" in row));
}

/** Whose lock is on the permit's isolations, and whose is still to be hung. */
export function Locks({ job }: { job: Job }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow() + job.offsetMs;
  const actsFor = useActsFor();
  const [open, setOpen] = useState<{ lock: LockView; absent: boolean } | null>(null);
  const onClose = (): void => setOpen(null);

  function hung(lock: LockView): ReactElement {
    const offers = [
      ...(job.may.includes("lock.record") && actsFor(lock) ? [false] : []),
      ...(job.may.includes("lock.remove") ? [true] : []),
    ];
    return (
      <>
        <p>
          <strong>{nameOf(lock)}</strong>
          <Status tone="NORMAL" icon="lock">
            {t("job.locks.on", { time: format.moment(lock.since, now) })}
            {lock.permitId !== job.id && ` · ${lock.permitId}`}
          </Status>
        </p>
        <div className="row links">
          {offers.map((absent) => (
            <Button
              key={String(absent)}
              variant="link"
              isDisabled={!job.isCurrent}
              onPress={() => setOpen({ lock, absent })}
            >
              {t(absent ? "job.locks.absent.offer" : "job.locks.off.offer")}
            </Button>
          ))}
        </div>
      </>
    );
  }

  return (
    <>
      <ul className="divided">
        {rowsOf(job).map((row) => (
          <li key={"since" in row ? `${row.permitId} ${row.employeeId}` : row.employeeId}>
            <div className="job-lock row spread" role="group" aria-label={nameOf(row)}>
              {"since" in row ? hung(row) : <ToHang job={job} person={row} />}
            </div>
          </li>
        ))}
      </ul>
      {open?.absent === false && <TakeOffDialog lock={open.lock} onClose={onClose} />}
      {open?.absent === true && <AbsentDialog lock={open.lock} onClose={onClose} />}
    </>
  );
}

function ToHang({ job, person }: { job: Job; person: Person }): ReactElement {
  const { t } = useTranslation();
  const { make, isPending, error } = useTap();
  const { employeeId } = person;
  return (
    <>
      <p>
        <strong>{nameOf(person)}</strong>
        <Status tone="UNKNOWN" icon="warning">
          {t("job.inside.bar.unlocked")}
        </Status>
      </p>
      {job.may.includes("lock.record") && (
        <Button
          isPending={isPending}
          isDisabled={!job.isCurrent}
          onPress={() => make({ type: "lock.record", permitId: job.id, employeeId, on: true })}
        >
          {t("job.locks.hang")}
        </Button>
      )}
      <ErrorNotice error={error} />
    </>
  );
}

interface DialogProps {
  lock: LockView;
  onClose: () => void;
}

function TakeOffDialog({ lock, onClose }: DialogProps): ReactElement {
  const { t } = useTranslation();
  const { permitId, employeeId } = lock;
  const name = nameOf(lock);
  return (
    <ChangeDialog
      title={t("job.locks.title", { name })}
      action={t("job.locks.off.action")}
      change={() => ({ type: "lock.record", permitId, employeeId, on: false })}
      onClose={onClose}
    >
      <p>{t("job.locks.off.consequence", { name })}</p>
    </ChangeDialog>
  );
}

function AbsentDialog({ lock, onClose }: DialogProps): ReactElement {
  const { t } = useTranslation();
  const { signers, fields } = useSigners(2);
  const { permitId, employeeId } = lock;
  const name = nameOf(lock);
  return (
    <ReasonChange
      draftKey={["lockRemoval", permitId, employeeId]}
      title={t("job.locks.title", { name })}
      action={t("job.locks.absent.action")}
      variant="danger"
      consequence={t("job.locks.absent.consequence", { name })}
      signers={signers}
      below={fields}
      change={(reason) => ({ type: "lock.remove", permitId, employeeId, reason })}
      onClose={onClose}
    />
  );
}
