import {
  createHashHistory,
  createRootRoute,
  createRoute,
  createRouter,
  Navigate,
} from "@tanstack/react-router";

import { AgentsScreen } from "@/features/agents/AgentsScreen";
import { BoardScreen } from "@/features/board/BoardScreen";
import { readDay } from "@/features/board/layout";
import { BundlesScreen } from "@/features/bundles/BundlesScreen";
import { CompareScreen } from "@/features/compare/CompareScreen";
import { ExecutionScreen } from "@/features/execution/ExecutionScreen";
import { ActivityScreen } from "@/features/history/ActivityScreen";
import { readActivityFilter, readFilter } from "@/features/history/filter";
import { FoundExecution } from "@/features/history/FoundExecution";
import { FirstSection, onlyWith, HistoryScreen } from "@/features/history/HistoryScreen";
import { SearchScreen } from "@/features/history/SearchScreen";
import { TimelineScreen } from "@/features/history/TimelineScreen";
import { ImportScreen } from "@/features/import/ImportScreen";
import { InboxScreen, NothingOpen } from "@/features/inbox/InboxScreen";
import { PermitPane } from "@/features/inbox/PermitPane";
import { PeopleScreen } from "@/features/people/PeopleScreen";
import { PermitScreen } from "@/features/permit/PermitScreen";
import { ReplayScreen } from "@/features/replay/ReplayScreen";
import { SettingsScreen } from "@/features/settings/SettingsScreen";
import { Crash } from "@/features/shell/Crash";
import { Home } from "@/features/shell/Home";
import { Shell } from "@/features/shell/Shell";
import { readSimulatorSearch } from "@/features/simulator/search";
import { SimulatorScreen } from "@/features/simulator/SimulatorScreen";
import { VerifyScreen } from "@/features/verify/VerifyScreen";

// A new screen is a child of `shell` here, and a line in features/shell/Navigation.tsx.
const shell = createRootRoute({ component: Shell });

const home = createRoute({ getParentRoute: () => shell, path: "/", component: Home });

const inbox = createRoute({ getParentRoute: () => shell, path: "inbox", component: InboxScreen });

const inboxPanes = [
  createRoute({ getParentRoute: () => inbox, path: "/", component: NothingOpen }),
  createRoute({
    getParentRoute: () => inbox,
    path: "permits/$permitId",
    component: PermitPane,
    remountDeps: ({ params }) => params,
  }),
  createRoute({
    getParentRoute: () => inbox,
    path: "executions/$executionId",
    component: ExecutionScreen,
    remountDeps: ({ params }) => params,
  }),
] as const;

const executions = createRoute({ getParentRoute: () => shell, path: "executions" });

const tabbed = createRoute({
  getParentRoute: () => executions,
  id: "tabs",
  component: HistoryScreen,
});

const tabs = [
  createRoute({ getParentRoute: () => tabbed, path: "/", component: FirstSection }),
  createRoute({
    getParentRoute: () => tabbed,
    path: "search",
    component: onlyWith("mayRead", SearchScreen),
    validateSearch: readFilter,
  }),
  createRoute({
    getParentRoute: () => tabbed,
    path: "activity",
    component: onlyWith("maySeeActivity", ActivityScreen),
    validateSearch: readActivityFilter,
  }),
  createRoute({
    getParentRoute: () => tabbed,
    path: "verify",
    component: onlyWith("mayVerify", VerifyScreen),
  }),
  createRoute({
    getParentRoute: () => tabbed,
    path: "compare",
    component: onlyWith("mayCompare", CompareScreen),
  }),
] as const;

const opened = [
  createRoute({
    getParentRoute: () => executions,
    path: "show/$executionId",
    component: onlyWith("mayRead", FoundExecution),
    remountDeps: ({ params }) => params,
  }),
  createRoute({
    getParentRoute: () => executions,
    path: "replay/$executionId",
    component: onlyWith("mayAudit", ReplayScreen),
    remountDeps: ({ params }) => params,
  }),
  createRoute({
    getParentRoute: () => executions,
    path: "timeline/$permitId",
    component: onlyWith("mayRead", TimelineScreen),
    remountDeps: ({ params }) => params,
  }),
] as const;

const board = createRoute({
  getParentRoute: () => shell,
  path: "board",
  component: onlyWith("mayRead", BoardScreen),
  validateSearch: readDay,
});

const permit = createRoute({
  getParentRoute: () => shell,
  path: "permits/$permitId",
  component: onlyWith("mayRead", PermitScreen),
  remountDeps: ({ params }) => params,
});

const people = createRoute({
  getParentRoute: () => shell,
  path: "people",
  component: onlyWith("mayRead", PeopleScreen),
  // An id of digits alone is read from the address as a number.
  validateSearch: ({ person }): { person?: string } => ({
    person: typeof person === "string" || typeof person === "number" ? String(person) : undefined,
  }),
});

const peopleImport = createRoute({
  getParentRoute: () => shell,
  path: "people/import",
  component: onlyWith("mayRead", ImportScreen),
});

const agents = createRoute({
  getParentRoute: () => shell,
  path: "agents",
  component: AgentsScreen,
});

const simulator = createRoute({
  getParentRoute: () => shell,
  path: "simulator",
  component: onlyWith("maySimulate", SimulatorScreen),
  validateSearch: readSimulatorSearch,
});

const bundles = createRoute({
  getParentRoute: () => shell,
  path: "bundles",
  component: onlyWith("maySeeAgents", BundlesScreen),
  // A short hash of digits alone is read from the address as a number.
  validateSearch: ({ hash }): { hash?: string } => ({
    hash: typeof hash === "string" || typeof hash === "number" ? String(hash) : undefined,
  }),
});

const settings = createRoute({
  getParentRoute: () => shell,
  path: "settings",
  component: SettingsScreen,
});

const routeTree = shell.addChildren([
  home,
  inbox.addChildren(inboxPanes),
  executions.addChildren([tabbed.addChildren(tabs), ...opened]),
  board,
  permit,
  people,
  peopleImport,
  agents,
  simulator,
  bundles,
  settings,
]);

type AppRouter = ReturnType<typeof createRouter<typeof routeTree>>;

export const history = createHashHistory();

/** Each sign-in gets its own: a router that was off screen still shows where it last was. */
export function newRouter(): AppRouter {
  return createRouter({
    routeTree,
    history,
    defaultErrorComponent: Crash,
    defaultNotFoundComponent: () => <Navigate to="/" replace />,
  });
}

declare module "@tanstack/react-router" {
  interface Register {
    router: AppRouter;
  }
}
