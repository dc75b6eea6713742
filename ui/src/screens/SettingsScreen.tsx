import "@/features/settings/settings.css";

import type { ReactElement } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { AccountsSection } from "@/features/settings/accounts/AccountsSection";
import { OwnSection } from "@/features/settings/accounts/OwnSection";
import { BackupsSection } from "@/features/settings/backups/BackupsSection";
import { ConnectionsSection } from "@/features/settings/connections/ConnectionsSection";
import { PrivacySection } from "@/features/settings/privacy/PrivacySection";
import { SharingSection } from "@/features/settings/sharing/SharingSection";
import { useSession } from "@/session/SessionProvider";

/** Each section has a folder, and brings its own heading and its own query. */
const SECTIONS = [
  { id: "accounts", Section: AccountsSection },
  { id: "backups", Section: BackupsSection },
  { id: "connections", Section: ConnectionsSection },
  { id: "privacy", Section: PrivacySection },
  { id: "sharing", Section: SharingSection },
  { id: "own", Section: OwnSection },
] as const;

export function SettingsScreen(): ReactElement {
  const { t } = useTranslation();
  const { mayAdminister, link } = useSession();
  const sections = SECTIONS.filter(({ id }) => mayAdminister || id === "own").filter(
    ({ id }) => link.kind === "OWN" || id !== "sharing",
  );
  return (
    <Tabs className="settings stack">
      <div className="settings-title">
        <h1>{t("settings.title")}</h1>
        <TabList aria-label={t("settings.title")}>
          {sections.map(({ id }) => (
            <Tab key={id} id={id}>
              {t(`settings.${id}`)}
            </Tab>
          ))}
        </TabList>
      </div>
      {sections.map(({ id, Section }) => (
        <TabPanel key={id} id={id}>
          <Section />
        </TabPanel>
      ))}
    </Tabs>
  );
}
