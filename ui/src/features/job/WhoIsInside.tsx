import "./job.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Inside } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import type { Job } from "@/records/job/useJob";
import { useKeeper } from "@/records/job/useKeeper";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { nameOf, type Person } from "./crew";
import { CountDialog, FoundDialog } from "./InsideDialogs";
import { shownSignal } from "./signal";
import { span } from "./span";
import { useTap } from "./useTap";

export function WhoIsInside({ job }: { job: Job }): ReactElement | null {
  const { t } = useTranslation();
  const [open, setOpen] = useState<"found" | "count" | null>(null);
  const { rows, onOut } = useRows(job);
  const { inside, isCounted, isCurrent, may } = job;
  if (!job.isEntered && rows.length === 0) return null;
  const onClose = (): void => setOpen(null);
  const count = inside.length;
  const tally = count === 0 ? t("job.inside.nobody") : t("job.inside.count", { count });

  return (
    <Section title={t("job.inside.title")}>
      <p className="job-figure" role="status">
        {isCounted && (isCurrent ? tally : t("job.inside.lastKnown", { tally }))}
        {!isCounted && (
          <Status tone="UNKNOWN">
            {count === 0 ? t("job.inside.unknown") : t("job.inside.atLeast", { count })}
          </Status>
        )}
      </p>
      {!isCounted && may.includes("entry.count") && (
        <Button variant="primary" isDisabled={!isCurrent} onPress={() => setOpen("count")}>
          {t("job.count.offer")}
        </Button>
      )}
      <ul className="job-people">
        {rows.map((row) => (
          <li key={row.key}>
            <Entrant job={job} row={row} onOut={() => onOut(row)} />
          </li>
        ))}
      </ul>
      {shownSignal(job) === "GO_ON" &&
        job.entryBars.map((bar) => (
          <Notice key={bar} tone="UNKNOWN">
            {bar}
          </Notice>
        ))}
      {may.includes("entry.record") && (
        <Button onPress={() => setOpen("found")}>{t("job.found.offer")}</Button>
      )}
      {open === "found" && <FoundDialog job={job} onClose={onClose} />}
      {open === "count" && <CountDialog job={job} onClose={onClose} />}
    </Section>
  );
}

interface Row {
  key: string;
  person: Person;
  inside?: Inside;
}

/** Namesakes each have a row, numbered in order. */
function keyed(people: Person[]): Row[] {
  return people.map((person, index) => {
    const before = people.slice(0, index).filter((each) => each.employeeId === person.employeeId);
    return { key: `${before.length} ${person.employeeId}`, person };
  });
}

/** Nobody's row moves when they come out, or a second tap would take out whoever slid under it. */
function useRows({ crew, inside, isEntered }: Job): { rows: Row[]; onOut: (row: Row) => void } {
  const [seen, setSeen] = useState<Row[]>([]);
  const [tapped, setTapped] = useState<string[]>([]);
  const among = (rows: Row[], { key }: Row): boolean => rows.some((each) => each.key === key);
  const workers = keyed(crew.filter(({ isWorker }) => isEntered && isWorker));
  const unseen = keyed(inside).filter((row) => !among([...workers, ...seen], row));
  if (unseen.length > 0) setSeen([...seen, ...unseen]);
  const listed = [...workers, ...seen.filter((row) => !among(workers, row))];

  // Of namesakes' rows, the one that was tapped is the one that empties.
  const rows = listed.map((row) => {
    const { employeeId } = row.person;
    const place = listed
      .filter(({ person }) => person.employeeId === employeeId)
      .sort((one, other) => tapped.lastIndexOf(one.key) - tapped.lastIndexOf(other.key))
      .indexOf(row);
    return { ...row, inside: inside.filter((each) => each.employeeId === employeeId)[place] };
  });
  return { rows, onOut: ({ key }) => setTapped([...tapped, key]) };
}

/** Why they cannot go in, if that is known without asking. The server checks each entry all the same. */
function barOf(job: Job, { employeeId }: Person): "closed" | "unbriefed" | "unlocked" | null {
  const member = job.crew.find((each) => each.employeeId === employeeId);
  const shown = shownSignal(job);
  const isAwaited =
    shown === "NO_ENTRY" || (shown === "NOT_YET" && job.permit.status === "ACCEPTED");
  // An exit that is still on its way may be the one that empties the space.
  if ((shown !== "GO_ON" && !isAwaited) || job.unsent.length > 0 || member?.isWorker !== true)
    return "closed";
  if (!member.isBriefed) return "unbriefed";
  if (!member.hasLockOn && (job.permit.isolationPoints ?? []).length > 0) return "unlocked";
  return isAwaited || job.entryBars.length > 0 ? "closed" : null;
}

/** In and Out each keep their own side, so that a double tap cannot undo itself. */
function Entrant({ job, row, onOut }: { job: Job; row: Row; onOut: () => void }): ReactElement {
  const { person, inside } = row;
  const { outbox } = useSession();
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow() + job.offsetMs;
  const entering = useTap();
  const { keep } = useKeeper(job.id, job);
  const { employeeId } = person;
  const name = nameOf(person);
  const entry = { type: "entry.record", permitId: job.id, employeeId } as const;
  const mayRecord = job.may.includes("entry.record");
  const bar = barOf(job, person);

  function out(): void {
    // The server must hear that they were found before it hears that they left.
    for (const { act } of job.left)
      if (act.change.type === "entry.record" && act.change.employeeId === employeeId)
        outbox.takeOver(act);
    // Of namesakes, the server takes out whoever has been inside longest.
    const [longest, ...others] = job.inside.filter((each) => each.employeeId === employeeId);
    keep({ ...entry, direction: "OUT" }, name, others.length > 0 ? longest?.since : undefined);
    onOut();
  }

  return (
    <div className="job-entrant" role="group" aria-label={name} data-inside={inside !== undefined}>
      <p className="row spread">
        <strong>{name}</strong>
        {job.unsent.includes(employeeId) ? (
          <Status tone="UNKNOWN" icon="clock">
            {t("job.inside.unsent")}
          </Status>
        ) : (
          inside?.found === true && <Status tone="FAILED">{t("job.inside.found")}</Status>
        )}
      </p>
      {inside === undefined ? (
        <>
          {mayRecord && bar === null ? (
            <Button
              variant="primary"
              isPending={entering.isPending}
              onPress={() => entering.make({ ...entry, direction: "IN" })}
            >
              {t("job.inside.in")}
            </Button>
          ) : (
            <p className="job-barred">{bar !== null && t(`job.inside.bar.${bar}`)}</p>
          )}
          <p className="job-where">
            {job.isCounted ? t("job.inside.outside") : t("job.inside.unsaid")}
          </p>
          <ErrorNotice error={entering.error} />
        </>
      ) : (
        <>
          <p className="job-where">
            <strong>{t("job.inside.for", { span: span(now - Date.parse(inside.since)) })}</strong>
            {t("job.since", { time: format.moment(inside.since, now) })}
          </p>
          {mayRecord && (
            <Button variant="primary" onPress={out}>
              {t("job.inside.out")}
            </Button>
          )}
        </>
      )}
    </div>
  );
}
