import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useSession } from "@/session/SessionProvider";

export function SandboxLink(from: { execution: string } | { permit: string }): ReactElement | null {
  const { t } = useTranslation();
  if (!useSession().maySimulate) return null;
  return (
    <Link className="link" to="/simulator" search={{ tab: "sandbox", ...from }}>
      {t("simulator.link")}
    </Link>
  );
}
