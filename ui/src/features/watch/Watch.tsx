import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { AlertList } from "./AlertList";
import { useUnacknowledged } from "./useUnacknowledged";

/** Above every screen, until someone acknowledges them. */
export function WatchBanner(): ReactElement {
  const { t } = useTranslation();
  const { shown, more } = useUnacknowledged();
  return (
    <>
      <AlertList alerts={shown} place="banner" />
      {more > 0 && (
        <div className="alarm">
          <Link to="/inbox">{t("watch.more", { count: more })}</Link>
        </div>
      )}
    </>
  );
}
