import { Link, type LinkProps } from "@tanstack/react-router";
import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Icon, type IconName } from "@/components/Icon";
import { InboxBadge } from "@/features/inbox/InboxBadge";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useSession } from "@/session/SessionProvider";

import { useSections } from "../history/sections";

export function Navigation(): ReactElement {
  const { t } = useTranslation();
  const { mayRead, maySeeAgents, maySimulate, mayChange } = useSession();
  const firm = useInbox().query.data?.firm ?? null;
  const hasHistory = useSections().length > 0;
  const hasPeople = mayRead || (firm !== null && mayChange.includes("employee.save"));
  // A phone has room for the first few screens. The rest, and the status bar, are a tap away.
  const [expanded, setExpanded] = useState(false);
  return (
    <nav
      className="rail"
      aria-label={t("shell.screens")}
      data-expanded={expanded}
      onClick={() => setExpanded(false)}
    >
      <Screen to="/inbox" icon="inbox" label={t("inbox.title")} badge={<InboxBadge />} />
      {mayRead && <Screen to="/board" icon="board" label={t("board.nav")} />}
      {hasPeople && <Screen to="/people" icon="people" label={t("shell.people")} />}
      {mayRead && <Screen to="/plant" icon="tag" label={t("plant.title")} />}
      {mayRead && <Screen to="/figures" icon="chart" label={t("figures.title")} />}
      {hasHistory && <Screen to="/executions" icon="records" label={t("history.title")} />}
      {maySeeAgents && <Screen to="/agents" icon="agents" label={t("agents.title")} />}
      {maySimulate && <Screen to="/simulator" icon="flask" label={t("simulator.title")} />}
      {maySeeAgents && <Screen to="/bundles" icon="box" label={t("shell.bundles")} />}
      <Screen to="/settings" icon="sliders" label={t("settings.title")} />
      <button
        type="button"
        aria-expanded={expanded}
        onClick={(event) => {
          event.stopPropagation();
          setExpanded(!expanded);
        }}
      >
        <Icon name="menu" />
        {t("shell.more")}
      </button>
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
