import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { Facts } from "@/components/Facts";
import { Notice } from "@/components/Notice";
import { useSettled } from "@/components/useSettled";
import { useAnswer } from "@/session/useAnswer";
import { useDraft } from "@/session/useDraft";

import { ChangeDialog } from "../ChangeDialog";
import { FieldInputs } from "./FieldInputs";
import { FieldFacts } from "./FieldValue";
import { askedFields, inSentence } from "./kinds";
import { tagOf } from "./things";
import { plainChange, tidied, type Values } from "./values";

const MOST_ALIKE = 5;

interface Props {
  kind: RecordKind;
  /** What a new one starts with. */
  start?: Values;
  /** The one to correct, as it is now. */
  now?: Values;
  onSaved?: (tag: string, thing: Values) => void;
  onClose: () => void;
}

/** Adds or corrects one of the plant's things. */
export function ThingForm({ kind, start = {}, now, onSaved, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft(["thing", kind.name, JSON.stringify(now?.id ?? start)], {
    thing: now ?? start,
    was: now,
  });
  const { thing, was } = draft.value;
  const tag = kind.fields
    .filter(({ name }) => name === "id")
    .map((it) => ({ ...it, required: true }));
  const fields = askedFields(kind.fields);
  const sent = tidied([...tag, ...fields], thing);
  const what = { what: inSentence(kind.label) };
  const onChange = (thing: Values): void => draft.edit({ thing });

  return (
    <ChangeDialog
      draft={draft}
      edited={
        now && {
          now: (
            <Facts>
              <FieldFacts fields={fields} values={now} />
            </Facts>
          ),
          onKeep: () => draft.edit({ was: now }),
        }
      }
      title={
        now === undefined
          ? (kind.words.new ?? t("records.new", what))
          : t("records.edit", { what: tagOf(now) })
      }
      action={kind.words.save ?? t("records.save", what)}
      change={() =>
        plainChange(kind.name, "save", { [kind.name]: sent, was, new: now === undefined })
      }
      onSaved={onSaved && ((id) => onSaved(id, sent))}
      onClose={onClose}
    >
      {now === undefined && (
        <>
          <FieldInputs fields={tag} values={thing} focus="id" onChange={onChange} />
          <Alike kind={kind} tag={tagOf(thing).trim()} />
        </>
      )}
      <FieldInputs fields={fields} values={thing} onChange={onChange} />
      {kind.words.hint !== undefined && <p className="soft small">{kind.words.hint}</p>}
    </ChangeDialog>
  );
}

/** A second record of one tank, with fewer points, would let a permit leave some out. */
function Alike({ kind, tag }: { kind: RecordKind; tag: string }): ReactElement | null {
  const { t } = useTranslation();
  const search = useSettled(tag);
  const rows =
    useAnswer({ type: "things", kind: kind.plural, search }, { enabled: search !== "" }).data
      ?.rows ?? [];
  if (search === "" || rows.length === 0) return null;
  return (
    <Notice tone="UNKNOWN" role="status">
      {t("plant.alike", { tags: rows.slice(0, MOST_ALIKE).map(tagOf).join(", ") })}
    </Notice>
  );
}
