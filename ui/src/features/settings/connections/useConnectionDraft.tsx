import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ConnectionView, ModelChoice } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import type { Edited } from "@/components/Overtaken";
import type { DraftKey } from "@/session/drafts";
import { type DraftHandle, useDraft } from "@/session/useDraft";

import { type Draft, draftOf } from "./draft";

const NO_MODEL: ModelChoice = { name: "", inputPrice: 0, outputPrice: 0 };

type Typed = Draft & { model: ModelChoice };

interface Editing {
  draft: Typed;
  change: (fields: Partial<Typed>) => void;
  /** For the dialog. */
  kept: { draft: DraftHandle; edited: Edited };
}

/** Keeps all of a connection's form but its secret, which goes when the dialog does. */
export function useConnectionDraft(key: DraftKey, editing: ConnectionView | null): Editing {
  const { t } = useTranslation();
  const start: Typed = { ...draftOf(editing), model: editing?.model ?? NO_MODEL };
  const now = JSON.stringify(start);
  const kept = useDraft(key, { ...start, was: now });
  // A discard puts the address back, and a secret is only for the address that it was typed with.
  const [secret, setSecret] = useState({ text: "", round: kept.round });
  return {
    draft: { ...kept.value, secret: secret.round === kept.round ? secret.text : "" },
    change: ({ secret: text, ...rest }) => {
      if (text !== undefined) setSecret({ text, round: kept.round });
      kept.edit(rest);
    },
    kept: {
      draft: kept,
      edited: {
        outdated: kept.value.was !== now,
        now:
          editing === null ? <p>{t("drafts.gone")}</p> : <ConnectionFacts connection={editing} />,
        onKeep: () => kept.edit({ was: now }),
      },
    },
  };
}

function ConnectionFacts({ connection }: { connection: ConnectionView }): ReactElement {
  const { t } = useTranslation();
  const { url, duty, capabilities, model } = connection;
  return (
    <Facts>
      <Fact label={t("connections.address")}>{url}</Fact>
      <Fact label={t("connections.duty.label")}>
        {t(`connections.duty.${duty}`)}: {capabilities.join(", ")}
      </Fact>
      {model && <Fact label={t("connections.outside.model.name")}>{model.name}</Fact>}
    </Facts>
  );
}
