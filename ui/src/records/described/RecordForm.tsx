import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { PermitFile, RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { Facts } from "@/components/Facts";
import { useDraft } from "@/session/useDraft";

import { ChangeDialog, type Closing } from "../ChangeDialog";
import { FieldInputs } from "./FieldInputs";
import { FieldFacts } from "./FieldValue";
import { askedFields, including, inSentence, newField, ownerField } from "./kinds";
import { useRecordName } from "./useRecordName";
import { plainChange, textOf, tidied, type Values } from "./values";

interface Props extends Closing {
  kind: RecordKind;
  /** With an id, the form corrects that record. Without one, it adds a record that starts so. */
  from: Values;
  /** The equipment to choose among. Without it, the tag is typed. */
  assets?: string[];
  /** Newest first. The latest like `from` is offered for correction: it may be wrong, not old. */
  onFile?: Values[];
  /** The records as they are now, if `onFile` does not give them. */
  current?: Values[];
  names?: PermitFile["names"];
  /** Says whose record it is. */
  children?: ReactNode;
}

/** Adds or corrects a record of a plain kind. */
export function RecordForm(props: Props): ReactElement {
  const { kind, from, assets, onFile = [], current = onFile, names, children, ...closing } = props;
  const { t } = useTranslation();
  const nameOf = useRecordName(kind);
  const nowOf = ({ id }: Values): Values | undefined =>
    id === undefined ? undefined : current.find((other) => other.id === id);
  // A new record is told from others by whose it is, and by the equipment that it may be of.
  const about = textOf(from.id) ?? JSON.stringify([from, assets]);
  const draft = useDraft(["record", kind.name, about], () => {
    const record = nowOf(from) ?? from;
    return { record, was: from.id === undefined ? undefined : record };
  });
  const { record, was } = draft.value;
  const now = nowOf(record);
  const { words } = kind;
  const owner = ownerField(kind);
  const id = textOf(record.id);
  const fields = askedFields(kind.fields, [owner]);
  const tag = newField({
    name: owner,
    label: t("records.equipment.tag"),
    required: true,
    holds: assets === undefined ? "text" : "choice",
    choices: including([], ...(assets ?? [])),
  });
  const asked = kind.of === "asset" && id === undefined ? [tag, ...fields] : fields;
  const latest = onFile.find((other) =>
    [owner, ...Object.keys(from)].every((name) => other[name] === record[name]),
  );
  const what = { what: inSentence(kind.label) };

  return (
    <ChangeDialog
      {...closing}
      draft={draft}
      edited={{
        now:
          now === undefined ? null : (
            <Facts>
              <FieldFacts fields={fields} values={now} names={names} />
            </Facts>
          ),
        onKeep: () => draft.edit({ was: now }),
      }}
      title={
        id === undefined
          ? (words.new ?? t("records.new", what))
          : (words.edit ?? t("records.edit", what))
      }
      action={words.save ?? t("records.save", what)}
      change={() =>
        plainChange(kind.name, "save", {
          [kind.name]: { id, ...tidied([tag, ...fields], record) },
          was,
        })
      }
    >
      {children}
      {kind.of === "asset" && id !== undefined && <strong>{textOf(record[owner])}</strong>}
      {kind.edited && id === undefined && latest !== undefined && (
        <div className="row spread">
          <span className="soft">{t("records.onFile", { record: nameOf(latest) })}</span>
          <Button variant="link" onPress={() => draft.edit({ record: latest, was: latest })}>
            {t("records.correctInstead")}
          </Button>
        </div>
      )}
      <FieldInputs
        key={id}
        fields={asked}
        values={record}
        focus={asked.find(({ name }) => id !== undefined || from[name] === undefined)?.name}
        onChange={(record) => draft.edit({ record })}
      />
      {(words.hint !== undefined || id !== undefined) && (
        <p className="soft small">
          {words.hint} {id !== undefined && t("records.keepsEarlier")}
        </p>
      )}
    </ChangeDialog>
  );
}
