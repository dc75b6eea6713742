import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Changed } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Section";

import { EraseDialog } from "./EraseDialog";

export function PrivacySection(): ReactElement {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const [erased, setErased] = useState<Changed | null>(null);

  function show(dialog: boolean, outcome: Changed | null = null): void {
    setAsking(dialog);
    setErased(outcome);
  }

  return (
    <section className="stack" aria-label={t("settings.privacy")}>
      <header>
        <div>
          <h2>{t("settings.privacy")}</h2>
          <p className="soft">{t("privacy.about")}</p>
        </div>
      </header>
      <Section
        title={t("privacy.erase.title")}
        action={<Button onPress={() => show(true)}>{t("privacy.erase.offer")}</Button>}
      >
        <p>{t("privacy.erase.consequence")}</p>
        <p className="soft">{t("privacy.erase.limits")}</p>
      </Section>
      {erased !== null && (
        <Notice tone="DONE" icon="check" role="status">
          {erased.remark}
        </Notice>
      )}
      {asking && <EraseDialog onDone={(done) => show(false, done)} onClose={() => show(false)} />}
    </section>
  );
}
