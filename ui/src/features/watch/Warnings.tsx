import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Person } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useInbox } from "@/records/inbox/InboxProvider";

import { ConfirmAccount } from "./ConfirmAccount";

export function Warnings(): ReactElement {
  const { t } = useTranslation();
  const { warnings = [], unconfirmed = [] } = useInbox().query.data ?? {};
  const [confirming, setConfirming] = useState<Person | null>(null);
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="UNKNOWN">
          {warning}
        </Notice>
      ))}
      {unconfirmed.map(({ holder, message }) => (
        <Notice key={holder.user} tone="UNKNOWN">
          {message}{" "}
          <Button variant="link" onPress={() => setConfirming(holder)}>
            {t("accounts.confirm.offer")}
          </Button>
        </Notice>
      ))}
      {confirming !== null && (
        <ConfirmAccount holder={confirming} onClose={() => setConfirming(null)} />
      )}
    </>
  );
}
