import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { useInbox } from "@/records/inbox/InboxProvider";
import { usePhone } from "@/styles/media";

import { AlertList } from "./AlertList";

/** More alerts would leave no room for the screen below. */
const IN_BANNER = { phone: 1, wider: 2 };

/** Above every screen, until someone acknowledges them. */
export function WatchBanner(): ReactElement {
  const { t } = useTranslation();
  const alerts = useInbox().query.data?.alerts ?? [];
  const room = usePhone() ? IN_BANNER.phone : IN_BANNER.wider;
  const unseen = alerts.filter(({ acknowledgedBy }) => acknowledgedBy === null);
  return (
    <>
      <AlertList alerts={unseen.slice(0, room)} place="banner" />
      {unseen.length > room && (
        <div className="alarm">
          <Link to="/inbox">{t("watch.more", { count: unseen.length - room })}</Link>
        </div>
      )}
    </>
  );
}
