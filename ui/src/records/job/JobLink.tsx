import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useSession } from "@/session/SessionProvider";

/** The address names the site, so that it can be passed on like the printed one. */
export function JobLink({ id, button = false }: { id: string; button?: boolean }): ReactElement {
  const { t } = useTranslation();
  const { tenant } = useSession().site;
  return (
    <Link
      className={button ? "button" : "link"}
      to="/job/$permitId"
      params={{ permitId: id }}
      search={{ site: tenant }}
    >
      {t("job.open")}
    </Link>
  );
}
