import "@/features/history/history.css";

import { Link, Navigate, Outlet } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useSections } from "./sections";

export function HistoryScreen(): ReactElement {
  const { t } = useTranslation();
  const sections = useSections();
  return (
    <div className="pane">
      <header className="history-header">
        <h1>{t("history.title")}</h1>
        <nav aria-label={t("history.title")}>
          {sections.map((id) => (
            <Link key={id} to={`/executions/${id}`}>
              {t(`history.sections.${id}`)}
            </Link>
          ))}
        </nav>
      </header>
      <Outlet />
    </div>
  );
}

export function FirstSection(): ReactElement {
  const [first] = useSections();
  return <Navigate to={first === undefined ? "/" : `/executions/${first}`} replace />;
}
