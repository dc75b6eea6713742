import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ConnectionView } from "@/backend";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";

import { authOf, canKeepSecret, type DraftProps } from "./draft";

const KINDS = ["keep", "bearer", "oauth", "none"] as const;
const CLIENT_AUTHS = ["client_secret_basic", "client_secret_post"] as const;

interface Props extends DraftProps {
  editing: ConnectionView | null;
}

export function AuthFields({ draft, editing, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const auth = authOf(draft, editing);
  const kinds = KINDS.filter((kind) => kind !== "keep" || canKeepSecret(draft, editing));

  return (
    <>
      <Select
        label={t("connections.auth.label")}
        hint={auth === draft.auth ? undefined : t("connections.auth.again")}
        value={auth}
        options={kinds.map((value) => ({ value, label: t(`connections.auth.${value}`) }))}
        onChange={(picked) => onChange({ auth: picked, secret: "" })}
      />
      {auth === "oauth" && (
        <>
          <Field
            label={t("connections.auth.tokenUrl")}
            value={draft.tokenUrl}
            onChange={(tokenUrl) => onChange({ tokenUrl })}
          />
          <div className="columns">
            <Field
              label={t("connections.auth.clientId")}
              value={draft.clientId}
              onChange={(clientId) => onChange({ clientId })}
            />
            <Field
              optional
              label={t("connections.auth.scope")}
              value={draft.scope}
              onChange={(scope) => onChange({ scope })}
            />
          </div>
          <div className="columns">
            <Field
              optional
              label={t("connections.auth.audience")}
              value={draft.audience}
              onChange={(audience) => onChange({ audience })}
            />
            <Select
              label={t("connections.auth.clientAuth")}
              value={draft.clientAuth}
              options={CLIENT_AUTHS.map((value) => ({
                value,
                label: t(`connections.auth.${value}`),
              }))}
              onChange={(clientAuth) => onChange({ clientAuth })}
            />
          </div>
        </>
      )}
      {(auth === "bearer" || auth === "oauth") && (
        <Field
          label={t(auth === "bearer" ? "connections.auth.token" : "connections.auth.clientSecret")}
          hint={t("connections.auth.secretHint")}
          type="password"
          autoComplete="off"
          value={draft.secret}
          onChange={(secret) => onChange({ secret })}
        />
      )}
    </>
  );
}
