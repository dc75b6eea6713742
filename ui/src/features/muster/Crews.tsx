import "./muster.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { MusterJob } from "@/backend";
import { Paged } from "@/components/Paged";
import { Section } from "@/components/Section";
import { Empty } from "@/components/States";

import { JobHeading } from "./JobHeading";
import { Since } from "./Since";
import type { MusterState } from "./useMuster";

/** Every crew at work, by area. */
export function Crews({ muster }: { muster: MusterState }): ReactElement | null {
  const { t } = useTranslation();
  const { query, isCurrent, now } = muster;
  if (query.data === undefined) return null;
  const { jobs, problems } = query.data;
  if (jobs.length === 0)
    return isCurrent && problems.length === 0 ? <Empty>{t("muster.noCrews")}</Empty> : null;
  return (
    <Paged items={jobs}>
      {(page) => (
        <div className="stack">
          {[...new Set(page.map(({ area }) => area))].map((area) => (
            <Section key={area} title={area ?? t("board.noArea")}>
              <ul className="divided">
                {page
                  .filter((job) => job.area === area)
                  .map((job) => (
                    <Crew key={job.permitId} job={job} now={now} />
                  ))}
              </ul>
            </Section>
          ))}
        </div>
      )}
    </Paged>
  );
}

function Crew({ job, now }: { job: MusterJob; now: number }): ReactElement {
  const crew = new Map(job.crew.map((member) => [member.employeeId, member]));
  const inside = new Map(job.inside.map((person) => [person.employeeId, person]));
  // Those inside come first, and need not be of the crew.
  const everyone = new Set([...inside.keys(), ...crew.keys()]);
  return (
    <li>
      <JobHeading job={job} name={job.title} detail={job.assets.join(", ")} />
      <ul className="muster-crew">
        {[...everyone].map((id) => {
          const [member, person] = [crew.get(id), inside.get(id)];
          return (
            <li key={id} data-inside={person !== undefined}>
              <strong>{member?.name ?? person?.name ?? id}</strong>
              <span className="soft">{member?.roles.join(", ")}</span>
              {person !== undefined && <Since person={person} now={now} />}
            </li>
          );
        })}
      </ul>
    </li>
  );
}
