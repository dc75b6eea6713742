import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Employee } from "@/backend";
import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { ErrorNotice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Empty, Failure, Loading } from "@/components/States";
import { FieldFacts } from "@/records/described/FieldValue";
import { askedFields, useFields, usePlainKinds } from "@/records/described/kinds";
import { RecordList } from "@/records/described/RecordList";
import { listIn } from "@/records/described/values";
import { useSession } from "@/session/SessionProvider";

import { EmploymentStatus } from "./EmploymentStatus";
import { PersonForm } from "./PersonForm";
import { usePerson } from "./queries";
import { Whose } from "./Whose";

export function PersonRecords({ id }: { id: string }): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const kinds = usePlainKinds("person");
  const query = usePerson(id);
  const file = query.data;
  return (
    <>
      {file === undefined ? (
        <>{query.isError ? <Failure error={query.error} onRetry={query.refetch} /> : <Loading />}</>
      ) : (
        <ErrorNotice error={query.error} />
      )}
      {file === null && <Empty>{t("people.notOnFile")}</Empty>}
      {file && (
        <>
          <Employment person={file.employee} />
          {kinds.map((kind) => (
            <RecordList
              key={kind.name}
              kind={kind}
              records={listIn(file, kind.plural)}
              may={mayChange}
              owner={file.employee.id}
              whose={<Whose person={file.employee} />}
            />
          ))}
          {kinds.length > 0 && <p className="soft small">{t("people.asRecorded")}</p>}
        </>
      )}
    </>
  );
}

function Employment({ person }: { person: Employee }): ReactElement {
  const { t } = useTranslation();
  const { mayChange, site } = useSession();
  const all = useFields("employee");
  const fields = askedFields(all, ["name", "employer", "status"]);
  const [editing, setEditing] = useState(false);
  const edit = mayChange.includes("employee.save") && (
    <Button onPress={() => setEditing(true)}>{t("fix.employee")}</Button>
  );
  return (
    <Section title={t("people.person.section")} action={edit}>
      <div className="columns employment">
        <Facts>
          <Fact label={t("people.person.number")}>{person.id}</Fact>
          <FieldFacts fields={all.filter(({ name }) => name === "laterIds")} values={person} />
          <Fact label={t("people.person.employer")}>{person.employer ?? site.name}</Fact>
          <Fact label={t("people.person.status")}>
            <EmploymentStatus status={person.status ?? null} />
          </Fact>
        </Facts>
        <Facts>
          <FieldFacts fields={fields} values={person} />
        </Facts>
      </div>
      {editing && <PersonForm from={person} onClose={() => setEditing(false)} />}
    </Section>
  );
}
