import "./job.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import type { Job } from "@/records/job/useJob";
import { useKeeper } from "@/records/job/useKeeper";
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
  const people = useListed(job);
  const { inside, isCounted, isCurrent, may } = job;
  if (!job.isEntered && people.length === 0) return null;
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
        {people.map((person) => (
          <li key={person.employeeId}>
            <Entrant job={job} person={person} />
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

/** Nobody's row moves when they come out, or a second tap would take out whoever slid under it. */
function useListed({ crew, inside, isEntered }: Job): Person[] {
  const [seen, setSeen] = useState<Person[]>([]);
  const among = (people: Person[], { employeeId }: Person): boolean =>
    people.some((each) => each.employeeId === employeeId);
  const workers = crew.filter(({ isWorker }) => isEntered && isWorker);
  const unseen = inside.filter((person) => !among([...workers, ...seen], person));
  if (unseen.length > 0) setSeen([...seen, ...unseen]);
  return [...workers, ...seen.filter((person) => !among(workers, person))];
}

/** Why they cannot go in, if that is known without asking. The server checks each entry all the same. */
function barOf(job: Job, { employeeId }: Person): "closed" | "unbriefed" | "unlocked" | null {
  const member = job.crew.find((each) => each.employeeId === employeeId);
  // An exit that is still on its way may be the one that empties the space.
  if (shownSignal(job) !== "GO_ON" || job.unsent.length > 0 || member?.isWorker !== true)
    return "closed";
  if (!member.isBriefed) return "unbriefed";
  if (!member.hasLockOn && (job.permit.isolationPoints ?? []).length > 0) return "unlocked";
  return job.entryBars.length > 0 ? "closed" : null;
}

/** In and Out each keep their own side, so that a double tap cannot undo itself. */
function Entrant({ job, person }: { job: Job; person: Person }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow() + job.offsetMs;
  const entering = useTap();
  const { keep } = useKeeper(job.id, job);
  const { employeeId } = person;
  const name = nameOf(person);
  const inside = job.inside.find((each) => each.employeeId === employeeId);
  const entry = { type: "entry.record", permitId: job.id, employeeId } as const;
  const mayRecord = job.may.includes("entry.record");
  const bar = barOf(job, person);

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
            <Button variant="primary" onPress={() => keep({ ...entry, direction: "OUT" }, name)}>
              {t("job.inside.out")}
            </Button>
          )}
        </>
      )}
    </div>
  );
}
