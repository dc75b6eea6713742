import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { tidied, type Values } from "@/records/described/values";
import { PersonPicker } from "@/records/people/PersonPicker";
import { useDescription } from "@/session/description";
import { useDraft } from "@/session/useDraft";

import { editedSite, type Fields, fieldsOf, patchBetween } from "../scenario";
import { useSimulating } from "../SimulatorProvider";
import { recordLabel } from "./describe";
import { editableFields, peopleIn } from "./editable";
import { RecordFields } from "./RecordFields";
import type { StepFormProps } from "./stepForm";

const MODES = ["change", "copy", "remove"] as const;

interface Draft {
  kind: string;
  /** Undefined if the site has no record of that kind. */
  id: string | undefined;
  values: Values;
}

function draftOf(site: Fields, kind: string, id = Object.keys(fieldsOf(site[kind]))[0]): Draft {
  return { kind, id, values: fieldsOf(fieldsOf(site[kind])[id ?? ""]) };
}

export function EditDialog({ sandbox, onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const { kinds } = useDescription();
  const site = editedSite(sandbox.scenario);
  const kept = useDraft(
    ["sandbox", "edit"],
    (): { draft: Draft; wanted: (typeof MODES)[number]; newId: string } => ({
      draft: draftOf(site, "permits"),
      wanted: "change",
      newId: "",
    }),
  );
  const { draft, wanted, newId } = kept.value;
  const setDraft = (next: Draft): void => kept.edit({ draft: next });
  const [unchanged, setUnchanged] = useState<Draft | null>(null);
  const bringIn = useMutation({ mutationFn: useSimulating().sandbox.bringIn });
  const { kind, id, values } = draft;
  const fields = editableFields(
    site,
    kind,
    kinds.find(({ plural }) => plural === kind)?.fields ?? [],
  );
  const records = fieldsOf(site[kind]);
  const mode = id === undefined ? "copy" : wanted;

  function submit(): void {
    const original = fieldsOf(records[id ?? ""]);
    // What was not touched stays exactly as it is, however odd.
    const touched = fields.filter(({ name }) => values[name] !== original[name]);
    const edited = JSON.parse(
      JSON.stringify({ ...original, ...tidied(touched, values) }),
    ) as Fields;
    const change = { change: patchBetween(original, edited), copy: edited, remove: null }[mode];
    if (change !== null && Object.keys(change).length === 0) {
      setUnchanged(draft);
      return;
    }
    const patch = { [kind]: { [mode === "copy" ? newId : (id ?? "")]: change } };
    // The copy has only part of the records of someone who was not on the crew.
    bringIn.mutate(peopleIn(change, site), {
      onSuccess: () => {
        kept.forget();
        onAdd({ do: "edit", patch });
      },
    });
  }

  return (
    <FormDialog
      draft={kept}
      title={t("simulator.edit.title")}
      action={t("simulator.sandbox.add")}
      progress={{
        isPending: bringIn.isPending,
        error: unchanged === draft ? new Error(t("simulator.edit.unchanged")) : bringIn.error,
      }}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="columns">
        <Select
          label={t("simulator.edit.kind")}
          value={kind}
          options={[
            ...kinds.map(({ plural, title }) => ({ value: plural, label: title })),
            { value: "users", label: t("simulator.edit.users") },
          ]}
          onChange={(picked) => setDraft(draftOf(site, picked))}
        />
        {id !== undefined && (
          <Select
            label={t("simulator.edit.mode")}
            value={mode}
            options={MODES.map((value) => ({ value, label: t(`simulator.edit.modes.${value}`) }))}
            onChange={(wanted) => kept.edit({ wanted })}
          />
        )}
      </div>
      {id === undefined ? (
        <p className="soft">{t("simulator.edit.noRecords")}</p>
      ) : (
        <Select
          label={t("simulator.edit.record")}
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
          onChange={(newId) => kept.edit({ newId })}
        />
      )}
      {mode !== "remove" && sandbox.whole !== null && kind === "permits" && (
        <PersonPicker
          mayBeEmpty
          label={t("simulator.edit.bringIn")}
          hint={t("simulator.edit.bringInHint")}
          onChange={(person) => person && bringIn.mutate([person.id])}
        />
      )}
      {mode !== "remove" && (
        <RecordFields
          key={`${kind} ${id ?? ""}`}
          fields={fields}
          values={values}
          onChange={(next) => setDraft({ ...draft, values: next })}
        />
      )}
    </FormDialog>
  );
}
