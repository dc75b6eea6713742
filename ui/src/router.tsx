import {
  createHashHistory,
  createRootRoute,
  createRoute,
  createRouter,
  Navigate,
} from "@tanstack/react-router";

import { AgentsScreen } from "@/features/agents/AgentsScreen";
import { ExecutionScreen } from "@/features/execution/ExecutionScreen";
import { InboxScreen, NothingOpen } from "@/features/inbox/InboxScreen";
import { PermitPane } from "@/features/inbox/PermitPane";
import { SettingsScreen } from "@/features/settings/SettingsScreen";
import { Crash } from "@/features/shell/Crash";
import { Home } from "@/features/shell/Home";
import { Shell } from "@/features/shell/Shell";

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

const agents = createRoute({
  getParentRoute: () => shell,
  path: "agents",
  component: AgentsScreen,
});

const settings = createRoute({
  getParentRoute: () => shell,
  path: "settings",
  component: SettingsScreen,
});

const routeTree = shell.addChildren([home, inbox.addChildren(inboxPanes), agents, settings]);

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
