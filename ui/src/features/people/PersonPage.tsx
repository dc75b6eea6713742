import { Link } from "@tanstack/react-router";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Absence, Employee } from "@/backend";
import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { Icon } from "@/components/Icon";
import { ErrorNotice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Empty, Failure, Loading } from "@/components/States";
import { useRecordNames } from "@/records/people/useRecordNames";
import { Unreadable } from "@/records/Unreadable";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

import { EmploymentStatus } from "./EmploymentStatus";
import { Exams } from "./Exams";
import { PersonForm } from "./forms/PersonForm";
import { usePerson } from "./queries";
import { Trainings } from "./Trainings";

export function PersonPage({ id }: { id: string }): ReactElement {
  const { t } = useTranslation();
  const query = usePerson(id);
  const file = query.data;
  const page = useRef<HTMLDivElement>(null);
  useEffect(() => page.current?.focus(), []);

  return (
    <div className="pane scrolling" ref={page} tabIndex={-1}>
      <header>
        <Link className="link back-link" to="/people">
          <Icon name="previous" />
          {t("people.everyone")}
        </Link>
        <h1>{file?.employee.name ?? id}</h1>
      </header>
      {file === undefined ? (
        <>{query.isError ? <Failure error={query.error} onRetry={query.refetch} /> : <Loading />}</>
      ) : (
        <ErrorNotice error={query.error} />
      )}
      {file === null && <Empty>{t("people.notOnFile")}</Empty>}
      {file && (
        <>
          <Employment person={file.employee} />
          <Exams file={file} />
          <Trainings file={file} />
          <p className="soft small">{t("people.asRecorded")}</p>
        </>
      )}
    </div>
  );
}

function Employment({ person }: { person: Employee }): ReactElement {
  const { t } = useTranslation();
  const { mayChange, site } = useSession();
  const names = useRecordNames();
  const [editing, setEditing] = useState(false);
  const { absences = [] } = person;
  const edit = mayChange.includes("employee.save") && (
    <Button onPress={() => setEditing(true)}>{t("fix.employee")}</Button>
  );
  return (
    <Section title={t("people.person.section")} action={edit}>
      <div className="columns employment">
        <Facts>
          <Fact label={t("people.person.number")}>{person.id}</Fact>
          <Fact label={t("people.person.employer")}>{person.employer ?? site.name}</Fact>
          <Fact label={t("people.person.status")}>
            <EmploymentStatus status={person.status ?? null} />
          </Fact>
        </Facts>
        <Facts>
          <Fact label={t("people.person.authorisations")}>
            {names.works(person.authorisations)}
          </Fact>
          <Fact label={t("people.absence.title")}>
            {absences.length === 0 && "–"}
            {absences.map((absence, index) => (
              <AbsenceLine key={index} absence={absence} />
            ))}
          </Fact>
        </Facts>
      </div>
      {editing && <PersonForm from={person} onClose={() => setEditing(false)} />}
    </Section>
  );
}

function AbsenceLine({ absence: { from, to, sick } }: { absence: Absence }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  if (from === undefined || to === undefined) return <Unreadable />;
  return (
    <p>
      {format.day(from)} – {format.day(to)}
      {sick === true && <span className="soft"> · {t("people.absence.sick")}</span>}
    </p>
  );
}
