import {
  createHashHistory,
  createRootRoute,
  createRoute,
  createRouter,
  Navigate,
} from "@tanstack/react-router";

import { ExecutionScreen } from "@/features/execution/ExecutionScreen";
import { InboxScreen, NothingOpen } from "@/features/inbox/InboxScreen";
import { PermitPane } from "@/features/inbox/PermitPane";
import { Crash } from "@/features/shell/Crash";
import { Shell } from "@/features/shell/Shell";

// A new screen is a child of `shell` here, and a line in features/shell/Navigation.tsx.
const shell = createRootRoute({ component: Shell });

const home = createRoute({
  getParentRoute: () => shell,
  path: "/",
  component: () => <Navigate to="/inbox" replace />,
});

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

export const router = createRouter({
  routeTree: shell.addChildren([home, inbox.addChildren(inboxPanes)]),
  history: createHashHistory(),
  defaultErrorComponent: Crash,
  defaultNotFoundComponent: () => <Navigate to="/inbox" replace />,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
