import "@/features/inbox/inbox.css";

import { Link, Outlet, useLocation } from "@tanstack/react-router";
import { type ReactElement, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import { Empty } from "@/components/States";
import { UpgradeOffer } from "@/features/bundles/Upgrade";
import { InboxList } from "@/features/inbox/InboxList";
import { SubmissionsNotice } from "@/features/people/Submissions";
import { AlertList } from "@/features/watch/AlertList";
import { Warnings } from "@/features/watch/Warnings";
import { useSession } from "@/session/SessionProvider";
import { useHandheld } from "@/styles/media";

import { OwnPermits } from "./OwnPermits";

export function InboxScreen(): ReactElement {
  const { t } = useTranslation();
  const { mayRead, seesOwn } = useSession();
  const pane = useRef<HTMLDivElement>(null);
  const opened = useLocation({
    select: ({ pathname }) => (pathname === "/inbox" ? null : pathname),
  });

  // Focus the opened pane, so that the keyboard need not tab through the whole list to reach it.
  useEffect(() => {
    if (opened !== null) pane.current?.focus();
  }, [opened]);

  if (!mayRead) return seesOwn ? <OwnPermits /> : <NoAccess />;
  return (
    <div className="inbox" data-opened={opened !== null}>
      <nav className="inbox-list" aria-label={t("inbox.title")}>
        <UpgradeOffer />
        <InboxList
          notices={(alerts) => (
            <>
              <AlertList alerts={alerts} place="inbox" />
              <Warnings />
              <SubmissionsNotice />
            </>
          )}
        />
      </nav>
      <div className="inbox-pane" ref={pane} tabIndex={-1}>
        <Link className="link inbox-back" to="/inbox" activeOptions={{ exact: true }}>
          <Icon name="previous" />
          {t("inbox.back")}
        </Link>
        <Outlet />
      </div>
    </div>
  );
}

export function NothingOpen(): ReactElement {
  const { t } = useTranslation();
  const handheld = useHandheld();
  return (
    <Empty>
      <h1>{t("inbox.nothingOpen")}</h1>
      {!handheld && <p>{t("inbox.nothingOpenHint")}</p>}
    </Empty>
  );
}

function NoAccess(): ReactElement {
  const { t } = useTranslation();
  const { mayAdminister } = useSession();
  return (
    <Empty>
      <h1>{t("inbox.noAccess")}</h1>
      <p>{t("inbox.noAccessHint")}</p>
      {mayAdminister && <p>{t("inbox.adminHint")}</p>}
    </Empty>
  );
}
