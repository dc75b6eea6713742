import "./recovery.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Notice } from "@/components/Notice";

interface Props {
  site: string;
  code: string;
  /** The label of the button that continues. */
  action: string;
  isPending?: boolean;
  onKept: () => void;
}

/** The one time that a recovery code is shown. */
export function RecoverySheet({ site, code, action, isPending, onKept }: Props): ReactElement {
  const { t } = useTranslation();
  const [kept, setKept] = useState(false);
  return (
    <div className="stack">
      <section className="recovery-sheet stack" aria-label={t("accounts.code.label")}>
        <strong>{t("accounts.code.of", { site })}</strong>
        <code>{code}</code>
        <p>{t("accounts.code.power")}</p>
        <p>{t("accounts.code.keep")}</p>
      </section>
      <Notice tone="UNKNOWN">{t("accounts.code.once")}</Notice>
      <Checkbox checked={kept} onChange={setKept}>
        {t("accounts.code.kept")}
      </Checkbox>
      <div className="row end">
        <Button autoFocus onPress={() => window.print()}>
          {t("accounts.code.print")}
        </Button>
        <Button variant="primary" isDisabled={!kept} isPending={isPending} onPress={onKept}>
          {action}
        </Button>
      </div>
    </div>
  );
}
