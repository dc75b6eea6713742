import { type ReactElement, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Credentials, ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { DraftNotice } from "@/components/DraftNotice";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { ErrorNotice, Notice } from "@/components/Notice";
import { ReasonField } from "@/components/ReasonField";
import { Select } from "@/components/Select";
import { completesRound } from "@/records/executions/state";
import { useSession } from "@/session/SessionProvider";
import type { Draft } from "@/session/useDraft";

import { type Obstacle, ObstacleNotice } from "./ObstacleNotice";
import { possibleSigners, type Purpose } from "./signers";

export interface Signature {
  signer: Credentials;
  reason: string | null;
}

interface Props {
  view: ExecutionView;
  purpose: Purpose;
  title: string;
  draft: Draft<{ reason: string }>;
  obstacle: Obstacle | null;
  progress: { isPending: boolean; error: Error | null };
  onSign: (signature: Signature) => void;
  onClose: () => void;
}

export function SigningForm(props: Props): ReactElement {
  const { view, purpose, title, draft, obstacle, progress, onSign, onClose } = props;
  const { t } = useTranslation();
  const { account, site } = useSession();
  const people = possibleSigners(view, purpose, account);
  const [user, setUser] = useState(people[0]?.user ?? "");
  const { reason } = draft.value;
  const [passphrase, setPassphrase] = useState("");
  const passphraseInput = useRef<HTMLInputElement>(null);
  const act = purpose === "APPROVE" && completesRound(view, user) ? "RELEASE" : purpose;
  // Said only where it makes a difference: anyone else could release alone.
  const typists =
    purpose === "APPROVE" && view.approvalsRequired === 1
      ? people.filter((person) => !completesRound(view, person.user))
      : [];
  const needsReason = purpose !== "APPROVE";

  return (
    <Form
      className="signing-form stack"
      blocked={progress.isPending || obstacle !== null}
      onSubmit={() => {
        onSign({ signer: { user, passphrase }, reason: needsReason ? reason.trim() : null });
        // Each attempt takes the passphrase afresh.
        setPassphrase("");
        passphraseInput.current?.focus();
      }}
    >
      <div className="stack tight">
        <h3 className="eyebrow">{t("signing.meaningTitle")}</h3>
        <strong>{t(`signing.meaning.${purpose}`)}</strong>
        {obstacle !== "lapsed" && <p>{t(`signing.effect.${act}`)}</p>}
      </div>
      <Select
        label={t("signing.signer")}
        value={user}
        options={people.map((person) => ({ value: person.user, label: person.name }))}
        onChange={(picked) => {
          setUser(picked);
          setPassphrase("");
        }}
      />
      {typists.length > 0 && (
        <Notice tone={act === "RELEASE" ? "NORMAL" : "UNKNOWN"}>
          {t("signing.typed", {
            count: typists.length,
            names: typists.map(({ name }) => name).join(", "),
          })}
        </Notice>
      )}
      <DraftNotice draft={draft} title={title} busy={progress.isPending} />
      {needsReason && <ReasonField value={reason} onChange={(reason) => draft.edit({ reason })} />}
      <Field
        label={t("signing.passphraseOf", {
          name: people.find((person) => person.user === user)?.name,
        })}
        hint={
          site.demo === null
            ? undefined
            : t("signing.demoPassphrase", { passphrase: site.demo.passphrase })
        }
        type="password"
        autoComplete="off"
        autoFocus={!needsReason}
        inputRef={passphraseInput}
        value={passphrase}
        onChange={setPassphrase}
      />
      <ErrorNotice error={progress.error} />
      {obstacle !== null && <ObstacleNotice obstacle={obstacle} />}
      <div className="row end">
        <Button isDisabled={progress.isPending} onPress={onClose}>
          {t("common.back")}
        </Button>
        <Button
          type="submit"
          variant={purpose === "REJECT" || purpose === "SETTLE" ? "danger" : "primary"}
          isDisabled={obstacle !== null}
          isPending={progress.isPending}
        >
          {t(`signing.submit.${act}`)}
        </Button>
      </div>
      <p className="soft small">{t("signing.legal")}</p>
    </Form>
  );
}
