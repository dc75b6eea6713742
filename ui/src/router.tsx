import {
  createHashHistory,
  createRootRoute,
  createRoute,
  createRouter,
  Navigate,
} from "@tanstack/react-router";

import { LastAnswer } from "@/features/ask/LastAnswer";
import { readDay } from "@/features/board/layout";
import { readFiguresSearch } from "@/features/figures/period";
import { readSimulatorSearch } from "@/features/simulator/search";
import { readActivityFilter, readFilter } from "@/records/search/filter";
import { AgentsScreen } from "@/screens/AgentsScreen";
import { BoardScreen } from "@/screens/BoardScreen";
import { BundlesScreen } from "@/screens/BundlesScreen";
import { ExecutionScreen } from "@/screens/execution/ExecutionScreen";
import { FoundExecution } from "@/screens/execution/FoundExecution";
import { FiguresScreen } from "@/screens/FiguresScreen";
import { FirmScreen } from "@/screens/FirmScreen";
import { ActivityScreen } from "@/screens/history/ActivityScreen";
import { CompareScreen } from "@/screens/history/CompareScreen";
import { FirstSection, HistoryScreen } from "@/screens/history/HistoryScreen";
import { ReplayScreen } from "@/screens/history/ReplayScreen";
import { SearchScreen } from "@/screens/history/SearchScreen";
import { TimelineScreen } from "@/screens/history/TimelineScreen";
import { VerifyScreen } from "@/screens/history/VerifyScreen";
import { ImportScreen } from "@/screens/ImportScreen";
import { InboxScreen, NothingOpen } from "@/screens/inbox/InboxScreen";
import { PermitPane } from "@/screens/inbox/PermitPane";
import { MusterScreen } from "@/screens/MusterScreen";
import { JobScreen } from "@/screens/JobScreen";
import { onlyWith } from "@/screens/onlyWith";
import { PeopleScreen } from "@/screens/PeopleScreen";
import { PermitScreen } from "@/screens/PermitScreen";
import { PlantScreen } from "@/screens/PlantScreen";
import { SettingsScreen } from "@/screens/SettingsScreen";
import { Crash } from "@/screens/shell/Crash";
import { Home } from "@/screens/shell/Home";
import { Shell } from "@/screens/shell/Shell";
import { SimulatorScreen } from "@/screens/simulator/SimulatorScreen";
import { readSite } from "@/session/jobAddress";

// A new screen is a child of `shell` here, and a line in screens/shell/Navigation.tsx.
const shell = createRootRoute({ component: Shell });

const home = createRoute({ getParentRoute: () => shell, path: "/", component: Home });

const inbox = createRoute({ getParentRoute: () => shell, path: "inbox", component: InboxScreen });

const inboxPanes = [
  createRoute({ getParentRoute: () => inbox, path: "/", component: NothingOpen }),
  createRoute({ getParentRoute: () => inbox, path: "answer", component: LastAnswer }),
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

const muster = createRoute({
  getParentRoute: () => shell,
  path: "board/muster",
  component: onlyWith("mayRead", MusterScreen),
});

const figures = createRoute({
  getParentRoute: () => shell,
  path: "figures",
  component: onlyWith("mayRead", FiguresScreen),
  validateSearch: readFiguresSearch,
});

const permit = createRoute({
  getParentRoute: () => shell,
  path: "permits/$permitId",
  component: onlyWith("mayRead", PermitScreen, PermitScreen),
  remountDeps: ({ params }) => params,
});

const job = createRoute({
  getParentRoute: () => shell,
  path: "job/$permitId",
  component: onlyWith("mayRead", JobScreen, JobScreen),
  validateSearch: readSite,
  remountDeps: ({ params }) => params,
});

const people = createRoute({
  getParentRoute: () => shell,
  path: "people",
  component: onlyWith("mayRead", PeopleScreen, FirmScreen),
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

const plant = createRoute({
  getParentRoute: () => shell,
  path: "plant",
  component: onlyWith("mayRead", PlantScreen),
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
  muster,
  figures,
  permit,
  job,
  people,
  peopleImport,
  plant,
  agents,
  simulator,
  bundles,
  settings,
]);

type AppRouter = ReturnType<typeof createRouter<typeof routeTree>>;

export const history = createHashHistory();

/**
 * Each sign-in gets a new router, since a reused one would first show the last screen that it drew.
 */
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
