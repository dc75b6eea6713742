import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { hasCode, type Second } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import type { Edited } from "@/components/Overtaken";
import { Radios } from "@/components/Radios";
import { CredentialFields } from "@/records/accounts/CredentialFields";
import type { DraftHandle } from "@/session/useDraft";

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
  wide?: boolean;
  draft?: DraftHandle;
  edited?: Edited;
  /** The recovery code will not do. With `always`, an approver is asked for from the start. */
  approver?: "ifNeeded" | "always";
  send: (second: Second | null) => Promise<Answer>;
  onDone: (answer: Answer) => void;
  onClose: () => void;
  children: ReactNode;
}

/** An administrator's change. If a second person must agree, they sign below a summary of it. */
export function SecondedDialog<Answer>(props: Props<Answer>): ReactElement {
  const { summary = props.title, approver, send, onDone, children, ...dialog } = props;
  const queries = useQueryClient();
  const [second, setSecond] = useState(approver === "always" ? blank("approver") : null);
  const change = useMutation({
    mutationFn: send,
    onSuccess: dialog.draft?.forget,
    onSettled: () => queries.invalidateQueries(),
    // It holds secrets, which must not outlast the dialog.
    gcTime: 0,
  });

  function onError(error: Error): void {
    if (second?.type === "approver") setSecond(blank("approver", second.credentials.user));
    if (second === null && hasCode(error, "SECOND_NEEDED")) {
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
          approver={approver}
          refusal={change.error}
          value={second}
          onChange={setSecond}
        />
      )}
    </FormDialog>
  );
}

interface SecondProps extends Pick<Props<unknown>, "approver"> {
  summary: string;
  refusal: Error | null;
  value: Second;
  onChange: (second: Second) => void;
}

function SecondFields(props: SecondProps): ReactElement {
  const { summary, approver, refusal, value, onChange } = props;
  const { t } = useTranslation();
  const box = useRef<HTMLDivElement>(null);
  const expected = approver === "always";
  useEffect(() => {
    if (expected && refusal === null) return;
    box.current?.scrollIntoView({ block: "end" });
    box.current?.querySelector<HTMLElement>(".field input")?.focus();
  }, [expected, refusal]);

  return (
    <div className="second stack side-by-side" ref={box}>
      {expected ? (
        <p>{t("accounts.second.approverNeeded")}</p>
      ) : (
        <Notice tone="UNKNOWN" role="alert">
          <p>
            <strong>{summary}</strong>
          </p>
          <p>{t(`accounts.second.${approver === undefined ? "needed" : "approverNeeded"}`)}</p>
        </Notice>
      )}
      {approver === undefined && (
        <Radios
          label={t("accounts.second.label")}
          options={WAYS.map((way) => ({ value: way, label: t(`accounts.second.${way}`) }))}
          value={value.type}
          onChange={(way) => onChange(blank(way))}
        />
      )}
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
