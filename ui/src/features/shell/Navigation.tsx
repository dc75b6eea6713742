import { Link, type LinkProps } from "@tanstack/react-router";
import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Icon, type IconName } from "@/components/Icon";
import { InboxBadge } from "@/features/inbox/InboxBadge";
import { useSections } from "@/features/records/sections";
import { useSession } from "@/session/SessionProvider";

export function Navigation(): ReactElement {
  const { t } = useTranslation();
  const { mayRead, maySeeAgents, maySimulate } = useSession();
  const hasRecords = useSections().length > 0;
  return (
    <nav className="rail" aria-label={t("shell.screens")}>
      <Screen to="/inbox" icon="inbox" label={t("inbox.title")} badge={<InboxBadge />} />
      {mayRead && <Screen to="/board" icon="board" label={t("board.nav")} />}
      {mayRead && <Screen to="/people" icon="people" label={t("shell.people")} />}
      {hasRecords && <Screen to="/executions" icon="records" label={t("records.title")} />}
      {maySeeAgents && <Screen to="/agents" icon="agents" label={t("agents.title")} />}
      {maySimulate && <Screen to="/simulator" icon="flask" label={t("simulator.title")} />}
      {maySeeAgents && <Screen to="/bundles" icon="box" label={t("shell.bundles")} />}
      <Screen to="/settings" icon="sliders" label={t("settings.title")} />
    </nav>
  );
}

interface ScreenProps {
  to: LinkProps["to"];
  icon: IconName;
  label: string;
  badge?: ReactNode;
}

function Screen({ to, icon, label, badge }: ScreenProps): ReactElement {
  return (
    <Link to={to}>
      <Icon name={icon} />
      {label}
      {badge}
    </Link>
  );
}
