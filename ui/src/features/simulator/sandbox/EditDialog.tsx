import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Details } from "@/components/Details";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";

import { editedSite, type Fields, fieldsOf, patchBetween } from "../scenario";
import { recordLabel } from "./describe";
import { parsed, recordOf, type Typed, typedFields } from "./recordDraft";
import type { StepFormProps } from "./stepForm";

const KINDS = [
  "permits",
  "employees",
  "exams",
  "trainings",
  "riskAnalyses",
  "gasTests",
  "isolations",
  "areas",
  "users",
] as const;
const MODES = ["change", "copy", "remove"] as const;
const NO_FIELD: Typed = { name: "", text: "", json: true };

type Kind = (typeof KINDS)[number];

interface Draft {
  kind: Kind;
  /** Undefined if the site has no record of that kind. */
  id: string | undefined;
  fields: Typed[];
  extra: Typed;
}

function draftOf(site: Fields, kind: Kind, id = Object.keys(fieldsOf(site[kind]))[0]): Draft {
  const fields = typedFields(fieldsOf(fieldsOf(site[kind])[id ?? ""]));
  return { kind, id, fields, extra: NO_FIELD };
}

export function EditDialog({ sandbox, onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const site = editedSite(sandbox.scenario);
  const [draft, setDraft] = useState(() => draftOf(site, "permits"));
  const [wanted, setMode] = useState<(typeof MODES)[number]>("change");
  const [newId, setNewId] = useState("");
  const [unchanged, setUnchanged] = useState<Draft | null>(null);
  const { kind, id, fields, extra } = draft;
  const records = fieldsOf(site[kind]);
  const mode = id === undefined ? "copy" : wanted;

  function submit(): void {
    const original = fieldsOf(records[id ?? ""]);
    const edited = recordOf([...fields, extra], original);
    const change = { change: patchBetween(original, edited), copy: edited, remove: null }[mode];
    if (change !== null && Object.keys(change).length === 0) setUnchanged(draft);
    else
      onAdd({ do: "edit", patch: { [kind]: { [mode === "copy" ? newId : (id ?? "")]: change } } });
  }

  function type(name: string, text: string): void {
    const typed = fields.map((field) => (field.name === name ? { ...field, text } : field));
    setDraft({ ...draft, fields: typed });
  }

  return (
    <FormDialog
      title={t("simulator.edit.title")}
      action={t("simulator.sandbox.add")}
      progress={{
        isPending: false,
        error: unchanged === draft ? new Error(t("simulator.edit.unchanged")) : null,
      }}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="columns">
        <Select
          label={t("simulator.edit.kind")}
          value={kind}
          options={KINDS.map((value) => ({ value, label: t(`simulator.edit.kinds.${value}`) }))}
          onChange={(picked) => setDraft(draftOf(site, picked))}
        />
        {id !== undefined && (
          <Select
            label={t("simulator.edit.mode")}
            value={mode}
            options={MODES.map((value) => ({ value, label: t(`simulator.edit.modes.${value}`) }))}
            onChange={setMode}
          />
        )}
      </div>
      {id === undefined ? (
        <p className="soft">{t("simulator.edit.noRecords")}</p>
      ) : (
        <Select
          label={t("simulator.edit.record")}
          hint={mode === "remove" ? undefined : t("simulator.edit.hint")}
          value={id}
          options={Object.keys(records).map((value) => ({
            value,
            label: recordLabel(site, kind, value),
          }))}
          onChange={(picked) => setDraft(draftOf(site, kind, picked))}
        />
      )}
      {mode === "copy" && (
        <Field
          label={t("simulator.edit.newId")}
          value={newId}
          validate={(typed) => (Object.hasOwn(records, typed) ? t("simulator.edit.taken") : null)}
          onChange={setNewId}
        />
      )}
      {mode !== "remove" && (
        <>
          <div className="record-fields stack tight" key={`${kind} ${id ?? ""}`}>
            {fields.map(({ name, text, json }) => (
              <Field
                key={name}
                mayBeEmpty
                code={json}
                multiline={json && name === "crew"}
                label={name}
                value={text}
                validate={(typed) =>
                  json && typed !== "" && parsed(typed) === undefined
                    ? t("simulator.edit.notJson")
                    : null
                }
                onChange={(typed) => type(name, typed)}
              />
            ))}
          </div>
          <Details label={t("simulator.edit.another")}>
            <div className="columns">
              <Field
                mayBeEmpty
                label={t("simulator.edit.name")}
                value={extra.name}
                onChange={(name) => setDraft({ ...draft, extra: { ...extra, name } })}
              />
              <Field
                mayBeEmpty
                label={t("simulator.edit.value")}
                value={extra.text}
                onChange={(text) => setDraft({ ...draft, extra: { ...extra, text } })}
              />
            </div>
          </Details>
        </>
      )}
    </FormDialog>
  );
}
