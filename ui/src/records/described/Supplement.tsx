import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { JsonValue, RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { useDescription } from "@/session/description";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

import { ChangeDialog } from "../ChangeDialog";
import { SignaturesAtStake } from "../permits/SignaturesAtStake";
import { FieldInputs } from "./FieldInputs";
import { inSentence, named } from "./kinds";
import { textOf, tidied, type Values } from "./values";

interface Props {
  /** The change that saves such a record in Aval's own register. */
  savedBy: `${string}.${string}`;
  record: Values;
  permitId?: string;
}

/** Where another system keeps a record, offers the fields that it may lack. */
export function Supplement({ savedBy, ...props }: Props): ReactElement | null {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const kind = named(useDescription().kinds, savedBy.split(".")[0] ?? "");
  const [open, setOpen] = useState(false);
  const isElsewhere = mayChange.includes("record.supplement") && !mayChange.includes(savedBy);
  if (!isElsewhere || !kind?.fields.some(({ supplied }) => supplied)) return null;
  return (
    <>
      <Button variant="link" onPress={() => setOpen(true)}>
        {t("records.supplement.offer")}
      </Button>
      {open && <SupplementForm {...props} kind={kind} onClose={() => setOpen(false)} />}
    </>
  );
}

type FormProps = Omit<Props, "savedBy"> & { kind: RecordKind; onClose: () => void };

function SupplementForm({ kind, record, permitId, onClose }: FormProps): ReactElement {
  const { t } = useTranslation();
  const id = textOf(record.id) ?? "";
  const draft = useDraft(["supplement", kind.name, permitId, id], { values: record });
  const { values } = draft.value;
  const fields = kind.fields.filter(({ supplied }) => supplied);
  return (
    <ChangeDialog
      draft={draft}
      title={t("records.supplement.title", { what: inSentence(kind.label) })}
      action={t("permit.save")}
      change={() => ({
        type: "record.supplement",
        kind: kind.plural,
        id,
        permitId: permitId ?? null,
        fields: tidied(fields, values) as Record<string, JsonValue>,
      })}
      onClose={onClose}
    >
      <SignaturesAtStake permit={permitId} />
      <p className="soft">{t("records.supplement.about")}</p>
      <FieldInputs fields={fields} values={values} onChange={(values) => draft.edit({ values })} />
    </ChangeDialog>
  );
}
