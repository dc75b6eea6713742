import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { BackupFacts, Credentials } from "@/backend";
import { Field } from "@/components/Field";
import { Radios } from "@/components/Radios";

const WAYS = ["passphrase", "code"] as const;

interface Props {
  facts: BackupFacts;
  value: Credentials;
  onChange: (credentials: Credentials) => void;
}

/** Asks for the secret that will be checked. The recovery code goes in the passphrase's place. */
export function RestoreSecret({ facts, value, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const [way, setWay] = useState<(typeof WAYS)[number]>("passphrase");
  const era = facts.byPresentAccounts ? "present" : "past";
  return (
    <div className="stack side-by-side">
      <Radios
        label={t("backups.restore.with")}
        hint={t(`backups.restore.${era}.about`, { site: facts.tenant })}
        options={WAYS.map((each) => ({ value: each, label: t(`backups.restore.way.${each}`) }))}
        value={way}
        onChange={(picked) => {
          setWay(picked);
          onChange({ ...value, passphrase: "" });
        }}
      />
      {way === "passphrase" && (
        <Field
          label={t("backups.restore.admin")}
          autoComplete="off"
          value={value.user}
          onChange={(user) => onChange({ ...value, user: user.trim() })}
        />
      )}
      <Field
        label={t(`backups.restore.${era}.${way}`)}
        type="password"
        autoComplete="off"
        value={value.passphrase}
        onChange={(passphrase) => onChange({ ...value, passphrase })}
      />
    </div>
  );
}
