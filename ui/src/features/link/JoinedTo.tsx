import "./link.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Link } from "@/backend";

export function JoinedTo({ link: { kind, server } }: { link: Link }): ReactElement | null {
  const { t } = useTranslation();
  if (kind !== "JOINED") return null;
  return <span className="server-name soft">{t("link.joinedTo", { server })}</span>;
}
