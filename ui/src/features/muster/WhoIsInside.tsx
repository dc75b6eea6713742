import "./muster.css";

import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { MusterJob } from "@/backend";
import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";
import { DownloadButton } from "@/records/DownloadButton";
import { age } from "@/time/age";
import { useFormat } from "@/time/useFormat";

import { countInside, spacesInUse } from "./count";
import { JobHeading } from "./JobHeading";
import { Since } from "./Since";
import type { MusterState } from "./useMuster";

interface Props {
  muster: MusterState;
  /** Goes before the button that prints it. */
  link?: ReactNode;
}

/** The first question in an emergency, answered in one glance. */
export function WhoIsInside({ muster, link }: Props): ReactElement {
  const { t } = useTranslation();
  const { query, isCurrent, now } = muster;
  const counted = countInside(query.data, isCurrent);
  const inDoubt = !query.isPending && ["unknown", "atLeast"].includes(counted.kind);
  const spaces = query.data === undefined ? [] : spacesInUse(query.data);
  const headline =
    "count" in counted
      ? t(`muster.${counted.kind}`, { count: counted.count })
      : t(`muster.${query.isPending ? "loading" : counted.kind}`);

  return (
    <section
      className="card who-is-inside"
      aria-label={t("muster.inside")}
      data-tone={inDoubt ? "UNKNOWN" : "NORMAL"}
      data-quiet={query.isPending || counted.kind === "nobody"}
    >
      <div className="inside-count">
        {query.isPending ? (
          <span className="spinner" aria-hidden="true" />
        ) : (
          <Icon name={inDoubt ? "question" : "people"} />
        )}
        <div>
          <h2 aria-live="polite">{headline}</h2>
          <Doubts {...muster} />
        </div>
      </div>
      {spaces.length > 0 && (
        <ul className="inside-spaces">
          {spaces.map((job) => (
            <Space key={job.permitId} job={job} now={now} />
          ))}
        </ul>
      )}
      <div className="inside-actions row links">
        {link}
        <DownloadButton what={{ type: "muster" }}>{t("muster.print")}</DownloadButton>
      </div>
    </section>
  );
}

function Doubts({ query, isCurrent, now }: MusterState): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <>
      {query.data !== undefined && !isCurrent && (
        <p role="timer">
          {t("muster.old", {
            age: age(query.dataUpdatedAt, now),
            time: format.moment(query.data.at, now),
          })}
        </p>
      )}
      {query.isError && (
        <p>
          {query.error.message}{" "}
          <Button variant="link" onPress={() => void query.refetch()}>
            {t("common.retry")}
          </Button>
        </p>
      )}
      {query.data?.problems.map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
    </>
  );
}

function Space({ job, now }: { job: MusterJob; now: number }): ReactElement {
  return (
    <li>
      <JobHeading job={job} name={job.assets.join(", ") || job.title} detail={job.area} />
      {job.inside.length > 0 && (
        <ul className="inside-people">
          {job.inside.map((person) => (
            <li key={person.employeeId}>
              <strong>{person.name ?? person.employeeId}</strong>{" "}
              <Since person={person} now={now} />
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}
