import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ConnectionView, NewAuth, NewConnection } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { DecimalField } from "@/components/DecimalField";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";

import { AddressFields } from "./AddressFields";
import { canKeepSecret } from "./draft";
import { SourceChange } from "./SourceChange";
import { useConnectionDraft } from "./useConnectionDraft";

const MICROS = 1_000_000;

interface Props {
  title: string;
  kind: "model" | "agent";
  capability: string;
  /** Null while it is off. */
  editing: ConnectionView | null;
  credentialKey: string;
  onClose: () => void;
}

export function OutsideDialog(props: Props): ReactElement {
  const { title, kind, capability, editing, credentialKey, onClose } = props;
  const { t } = useTranslation();
  const { draft, change, kept } = useConnectionDraft(["outside", capability], editing);
  const { model } = draft;
  const keeps = canKeepSecret(draft, editing);
  const hadKey = editing !== null && editing.auth.type !== "none";

  function connection(): NewConnection {
    const without: NewAuth = { type: keeps ? "keep" : "none" };
    return {
      // Named after the capability: its host's name could be that of a system of records too.
      name: editing?.name ?? capability,
      url: draft.url.trim(),
      capabilities: [capability],
      duty: "PRIMARY",
      official: draft.official,
      allowHttp: draft.allowHttp,
      auth: draft.secret === "" ? without : { type: "bearer", token: draft.secret },
      mapping: null,
      ...(kind === "model" && { model: { ...model, name: model.name.trim() } }),
    };
  }

  return (
    <SourceChange
      {...kept}
      title={title}
      action={t(editing === null ? "connections.connect" : "connections.edit.action")}
      summary={t("connections.summary", { url: draft.url.trim() })}
      request={() => ({ type: "connect", connection: connection() })}
      onClose={onClose}
    >
      <Notice tone="NORMAL">{t(`connections.outside.${kind}.sent`)}</Notice>
      <AddressFields
        draft={draft}
        hint={t(`connections.outside.${kind}.addressHint`)}
        onChange={change}
      />
      {kind === "agent" ? (
        <>
          <Checkbox checked={draft.official} onChange={(official) => change({ official })}>
            {t("connections.authority.choice")}
          </Checkbox>
          <Field
            isReadOnly
            mayBeEmpty
            multiline
            code
            label={t("connections.outside.agent.key")}
            hint={t("connections.outside.agent.keyHint")}
            value={credentialKey}
          />
        </>
      ) : (
        <>
          <Field
            label={t("connections.outside.model.name")}
            value={model.name}
            onChange={(name) => change({ model: { ...model, name } })}
          />
          <Field
            optional
            label={t("connections.outside.model.key")}
            hint={t(
              hadKey
                ? `connections.outside.model.${keeps ? "keyKept" : "keyLost"}`
                : "connections.outside.model.keyHint",
            )}
            type="password"
            autoComplete="off"
            value={draft.secret}
            onChange={(secret) => change({ secret })}
          />
          <div className="columns">
            {(["inputPrice", "outputPrice"] as const).map((price) => (
              <DecimalField
                key={price}
                label={t(`connections.outside.model.${price}`)}
                hint={t("connections.outside.model.priceHint")}
                initial={model[price] / MICROS}
                least={0}
                onChange={(value) =>
                  change({ model: { ...model, [price]: Math.round(value * MICROS) } })
                }
              />
            ))}
          </div>
        </>
      )}
    </SourceChange>
  );
}
