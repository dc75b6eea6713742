import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Setting } from "@/backend";
import { ErrorNotice } from "@/components/Notice";
import { Section } from "@/components/Section";

import { useSettings } from "./queries";
import { SettingChanges } from "./SettingChanges";
import { changesBetween } from "./settings";

/** Those of a bundle's settings that differ from the ones in force. */
export function ChangedSettings({ settings }: { settings: Setting[] }): ReactElement | null {
  const { t } = useTranslation();
  const inForce = useSettings();
  if (!inForce.isSuccess) return <ErrorNotice error={inForce.error} />;
  const changes = changesBetween(inForce.data, settings);
  if (changes.length === 0) return null;
  return (
    <Section title={t("bundles.settings.changes")}>
      <SettingChanges changes={changes} />
    </Section>
  );
}
