import "../people.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Employee } from "@/backend";
import { Field } from "@/components/Field";
import { Radios } from "@/components/Radios";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";

import { AbsenceFields } from "./AbsenceFields";
import { Whose } from "./Whose";
import { WorkFields } from "./WorkFields";

const STATUSES = ["ACTIVE", "ON_LEAVE", "TERMINATED"] as const;

interface Props extends Closing {
  /** Left out for a new person. */
  from?: Employee;
  suggested?: Employee;
}

export function PersonForm({ from, suggested, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const [person, setPerson] = useState<Employee>(from ?? { ...suggested, status: "ACTIVE" });
  // As it was when the form opened: `from` follows the record, and the fields do not.
  const [was] = useState(from);
  const edit = (fields: Employee): void => setPerson({ ...person, ...fields });
  return (
    <ChangeDialog
      {...closing}
      title={t(from === undefined ? "people.person.new" : "people.person.edit")}
      action={t("people.person.save")}
      change={() => ({ type: "employee.save", employee: person, new: from === undefined, was })}
    >
      {from !== undefined && <Whose person={from} />}
      <Field
        autoFocus
        label={t("signIn.form.name")}
        autoComplete="off"
        value={person.name ?? ""}
        onChange={(name) => edit({ name })}
      />
      {from === undefined && (
        <div className="columns">
          <Field
            label={t("people.person.number")}
            hint={t("people.person.numberHint")}
            value={person.id ?? ""}
            onChange={(id) => edit({ id })}
          />
          <Field
            mayBeEmpty
            label={t("people.person.employer")}
            hint={t("people.person.employerHint")}
            value={person.employer ?? ""}
            onChange={(employer) => edit({ employer: employer === "" ? undefined : employer })}
          />
        </div>
      )}
      <div className="side-by-side">
        <Radios
          label={t("people.person.status")}
          options={STATUSES.map((value) => ({ value, label: t(`people.status.${value}`) }))}
          value={person.status}
          onChange={(status) => edit({ status })}
        />
      </div>
      <WorkFields
        label={t("people.person.authorisations")}
        asked={["HEIGHT", "ELECTRICAL"]}
        value={person.authorisations}
        onChange={(authorisations) => edit({ authorisations })}
      />
      <AbsenceFields value={person.absences ?? []} onChange={(absences) => edit({ absences })} />
    </ChangeDialog>
  );
}
