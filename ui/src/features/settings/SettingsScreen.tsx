import "./settings.css";

import { Navigate } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useSession } from "@/session/SessionProvider";

import { ConnectionsSection } from "./connections/ConnectionsSection";

/** Each section has a folder, and brings its own heading and its own query. */
export function SettingsScreen(): ReactElement {
  const { t } = useTranslation();
  const { mayAdminister } = useSession();
  if (!mayAdminister) return <Navigate to="/" replace />;
  return (
    <div className="settings stack">
      <h1>{t("settings.title")}</h1>
      <ConnectionsSection />
    </div>
  );
}
