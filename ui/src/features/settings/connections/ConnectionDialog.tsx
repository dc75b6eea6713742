import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Connections, ConnectionView, NewConnection } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";

import { AddressFields } from "./AddressFields";
import { AuthFields } from "./AuthFields";
import { CapabilityFields } from "./CapabilityFields";
import { newConnection } from "./draft";
import { SourceChange } from "./SourceChange";
import { useConnectionDraft } from "./useConnectionDraft";

const DUTIES = ["PRIMARY", "FALLBACK", "CROSS_CHECK"] as const;

interface Props {
  /** Null for a new connection. */
  editing: ConnectionView | null;
  all: Connections;
  onClose: () => void;
}

export function ConnectionDialog({ editing, all, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const now = all.connections.find(({ name }) => name === editing?.name) ?? editing;
  const { draft, change, kept } = useConnectionDraft(["connection", editing?.name], now);
  const [taken] = useState(all.connections.map(({ name }) => name));
  const replaces = taken.includes(draft.name.trim());

  function connection(): NewConnection {
    const made = newConnection(draft, editing, all.capabilities);
    // To the API an empty list means all of them, or those of the mapping.
    if (made.capabilities.length === 0 && made.mapping === null) {
      throw new Error(t("connections.capabilities.noneChosen"));
    }
    return made;
  }

  return (
    <SourceChange
      {...kept}
      wide
      title={
        editing === null
          ? t("connections.addTitle")
          : t("connections.edit.title", { name: editing.name })
      }
      action={t(editing === null ? "connections.connect" : "connections.edit.action")}
      summary={t("connections.summary", { url: draft.url.trim() })}
      request={() => ({ type: "connect", connection: connection() })}
      onClose={onClose}
    >
      <div className="connection-form columns">
        <div className="stack">
          <AddressFields draft={draft} hint={t("connections.addressHint")} onChange={change} />
          {editing === null && (
            <Field
              optional
              label={t("connections.name")}
              hint={t(replaces ? "connections.nameTaken" : "connections.nameHint")}
              value={draft.name}
              onChange={(name) => change({ name })}
            />
          )}
          <AuthFields draft={draft} editing={editing} onChange={change} />
        </div>
        <div className="stack">
          <div className="stack tight">
            <Select
              label={t("connections.duty.label")}
              hint={t(`connections.duty.hint.${draft.duty}`)}
              value={draft.duty}
              options={DUTIES.map((value) => ({ value, label: t(`connections.duty.${value}`) }))}
              onChange={(duty) => change({ duty })}
            />
            <Checkbox checked={draft.official} onChange={(official) => change({ official })}>
              {t("connections.authority.choice")}
            </Checkbox>
          </div>
          <Field
            optional
            multiline
            code
            label={t("connections.mapping")}
            hint={t("connections.mappingHint")}
            value={draft.mapping}
            onChange={(mapping) => change({ mapping })}
          />
          <CapabilityFields draft={draft} all={all.capabilities} onChange={change} />
        </div>
      </div>
    </SourceChange>
  );
}
