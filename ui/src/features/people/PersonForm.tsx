import "./people.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Employee } from "@/backend";
import { Facts } from "@/components/Facts";
import { Field } from "@/components/Field";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { FieldInputs } from "@/records/described/FieldInputs";
import { FieldFacts } from "@/records/described/FieldValue";
import { askedFields, useFields } from "@/records/described/kinds";
import { tidied } from "@/records/described/values";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

import { Whose } from "./Whose";

interface Props extends Closing {
  /** Left out for a new person. */
  from?: Employee;
  suggested?: Employee;
}

export function PersonForm({ from, suggested, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const key =
    from === undefined ? ["newPerson", suggested?.employer, suggested?.id] : ["person", from.id];
  // `from` follows the record. The fields and `was` do not.
  const draft = useDraft<{ person: Employee; was?: Employee }>(key, {
    person: from ?? { ...suggested, status: "ACTIVE" },
    was: from,
  });
  const { person, was } = draft.value;
  const { seesOwn } = useSession();
  // A contractor's people work for it, and their absences are the site's to record.
  const all = askedFields(useFields("employee")).filter(
    ({ name }) => !seesOwn || name !== "absences",
  );
  const takesCpf = all.some(({ holds }) => holds === "cpf");
  const edit = (fields: Employee): void => draft.edit({ person: { ...person, ...fields } });
  return (
    <ChangeDialog
      {...closing}
      draft={draft}
      edited={
        from && {
          now: (
            <Facts>
              <FieldFacts fields={all} values={from} />
            </Facts>
          ),
          onKeep: () => draft.edit({ was: from }),
        }
      }
      title={t(from === undefined ? "people.person.new" : "people.person.edit")}
      action={t("people.person.save")}
      change={() => ({
        type: "employee.save",
        employee: { ...tidied(all, person), id: person.id },
        new: from === undefined,
        was,
      })}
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
            mayBeEmpty={takesCpf}
            label={t("people.person.number")}
            hint={t(takesCpf ? "people.person.numberOrCpf" : "people.person.numberHint")}
            value={person.id ?? ""}
            onChange={(id) => edit({ id })}
          />
          {!seesOwn && (
            <Field
              mayBeEmpty
              label={t("people.person.employer")}
              hint={t("people.person.employerHint")}
              value={person.employer ?? ""}
              onChange={(employer) => edit({ employer })}
            />
          )}
        </div>
      )}
      <FieldInputs
        fields={askedFields(all, ["name", "employer"])}
        values={person}
        onChange={(person) => draft.edit({ person })}
      />
    </ChangeDialog>
  );
}
