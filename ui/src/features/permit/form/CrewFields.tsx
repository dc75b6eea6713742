import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { Clearance, Member, Permit } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Status, VERDICT_LOOKS } from "@/components/Status";
import { useSettled } from "@/components/useSettled";
import { Choices } from "@/records/described/Choices";
import { askedFields, useFields, useRoles } from "@/records/described/kinds";
import { tidied } from "@/records/described/values";
import { Findings } from "@/records/executions/Findings";
import { type Picked, PersonPicker } from "@/records/people/PersonPicker";
import { byPerson, withRoles } from "@/records/permits/draft";
import { useAnswer } from "@/session/useAnswer";

interface Props {
  permit: Permit;
  names: Partial<Record<string, string>>;
  onPicked: (person: Picked) => void;
  onChange: (crew: Member[]) => void;
}

export function CrewFields({ permit, names, onPicked, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const { work, endsAt, crew } = permit;
  const described = useFields("workPermit");
  const offered = useRoles();
  const members = crew ?? [];

  // What is typed letter by letter has no bearing on who is cleared.
  const chosen = askedFields(described).filter(
    ({ name, holds }) => name === "areaId" || !["text", "longText"].includes(holds),
  );
  const asked = JSON.stringify({ ...tidied(chosen, permit), id: permit.id, crew });
  const tried = useMemo(() => JSON.parse(asked) as Permit, [asked]);
  const settled = useSettled(tried);
  // Who is cleared depends on the work and on its last day.
  const answerable = (work ?? []).length > 0 && endsAt !== undefined;
  const query = useAnswer(
    { type: "tryPermit", permit: settled },
    { enabled: answerable && members.length > 0 && settled === tried },
  );
  // A pre-check made for another crew, work or end time is never left on screen.
  const precheck = answerable && settled === tried && !query.isError ? query.data : undefined;
  const waiting = answerable && precheck === undefined && !query.isError;

  return (
    <>
      {permit.started === true ? (
        <p className="soft">{t("permit.form.started")}</p>
      ) : (
        <PersonPicker
          mayBeEmpty
          label={t("permit.form.addToCrew")}
          onChange={(person) => {
            if (person === undefined || members.some(({ employeeId }) => employeeId === person.id))
              return;
            onPicked(person);
            onChange(withRoles(members, person.id, offered[0] ? [offered[0].value] : []));
          }}
        />
      )}
      <ErrorNotice error={query.error} />
      {members.length > 0 && !answerable && <p className="soft">{t("permit.form.needsWork")}</p>}
      <Findings
        findings={precheck?.problems.filter(({ rule }) => rule.startsWith("crew.")) ?? []}
      />
      <ul className="divided" aria-label={t("execution.permit.crew")}>
        {byPerson(members).map(([person, roles]) => {
          const name = names[person] ?? person;
          const clearance = precheck?.crew.find(({ employeeId }) => employeeId === person);
          return (
            <li key={person}>
              <div role="group" aria-label={name}>
                <div className="row spread">
                  <span>
                    <strong>{name}</strong>{" "}
                    <span role="status">
                      {waiting ? (
                        <span className="soft">{t("permit.form.trying")}</span>
                      ) : (
                        <Cleared clearance={roles.length > 0 ? clearance : undefined} />
                      )}
                    </span>
                  </span>
                  <Button
                    variant="link"
                    onPress={() =>
                      onChange(members.filter(({ employeeId }) => employeeId !== person))
                    }
                  >
                    {t("permit.remove")}
                  </Button>
                </div>
                <Choices
                  choices={offered}
                  value={roles}
                  onChange={(next) => onChange(withRoles(members, person, next))}
                />
                <Findings
                  findings={
                    clearance?.problems.map((finding) => ({ ...finding, subjectName: null })) ?? []
                  }
                />
              </div>
            </li>
          );
        })}
      </ul>
    </>
  );
}

function Cleared({ clearance }: { clearance: Clearance | undefined }): ReactElement {
  const { t } = useTranslation();
  const verdict = clearance?.verdict ?? "UNKNOWN";
  return <Status {...VERDICT_LOOKS[verdict]}>{t(`permit.form.cleared.${verdict}`)}</Status>;
}
