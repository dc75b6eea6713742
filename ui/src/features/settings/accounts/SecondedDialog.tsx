import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { CallError, type Second } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { Radios } from "@/components/Radios";
import { CredentialFields } from "@/records/accounts/CredentialFields";

const WAYS = ["approver", "recoveryCode"] as const;

function blank(type: Second["type"], user = ""): Second {
  return type === "approver" ? { type, credentials: { user, passphrase: "" } } : { type, code: "" };
}

interface Props<Answer> {
  title: string;
  action: string;
  /** What a second person agrees to, if the title does not say it all. */
  summary?: string;
  variant?: "primary" | "danger";
  send: (second: Second | null) => Promise<Answer>;
  onDone: (answer: Answer) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A change to an account. If a second person must agree, they sign below a summary of it. */
export function SecondedDialog<Answer>(props: Props<Answer>): ReactElement {
  const { summary = props.title, send, onDone, children, ...dialog } = props;
  const queries = useQueryClient();
  const [second, setSecond] = useState<Second | null>(null);
  const change = useMutation({ mutationFn: send, onSettled: () => queries.invalidateQueries() });

  function onError(error: Error): void {
    if (second?.type === "approver") setSecond(blank("approver", second.credentials.user));
    if (second === null && error instanceof CallError && error.code === "SECOND_NEEDED") {
      setSecond(blank("approver"));
      change.reset();
    }
  }

  return (
    <FormDialog
      {...dialog}
      progress={change}
      onSubmit={() => change.mutate(second, { onSuccess: onDone, onError })}
    >
      {children}
      {second !== null && (
        <SecondFields
          summary={summary}
          refusal={change.error}
          value={second}
          onChange={setSecond}
        />
      )}
    </FormDialog>
  );
}

interface SecondProps {
  summary: string;
  refusal: Error | null;
  value: Second;
  onChange: (second: Second) => void;
}

function SecondFields({ summary, refusal, value, onChange }: SecondProps): ReactElement {
  const { t } = useTranslation();
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.scrollIntoView({ block: "end" });
    box.current?.querySelector<HTMLElement>(".field input")?.focus();
  }, [refusal]);

  return (
    <div className="stack side-by-side" ref={box}>
      <Notice tone="UNKNOWN" role="alert">
        <p>
          <strong>{summary}</strong>
        </p>
        <p>{t("accounts.second.needed")}</p>
      </Notice>
      <Radios
        label={t("accounts.second.label")}
        options={WAYS.map((way) => ({ value: way, label: t(`accounts.second.${way}`) }))}
        value={value.type}
        onChange={(way) => onChange(blank(way))}
      />
      {value.type === "approver" ? (
        <CredentialFields
          labels={{ user: t("accounts.second.user"), passphrase: t("accounts.second.passphrase") }}
          value={value.credentials}
          onChange={(credentials) => onChange({ ...value, credentials })}
        />
      ) : (
        <Field
          label={t("accounts.code.label")}
          type="password"
          autoComplete="off"
          value={value.code}
          onChange={(code) => onChange({ ...value, code: code.trim() })}
        />
      )}
    </div>
  );
}
