import { Navigate } from "@tanstack/react-router";
import type { ReactElement } from "react";

import { useSession } from "@/session/SessionProvider";

/** Leads to the first screen that has something for this person. */
export function Home(): ReactElement {
  const { mayRead, seesOwn, mayAdminister, maySeeAgents } = useSession();
  if (seesOwn) return <Navigate to="/inbox" replace />;
  if (!mayRead && mayAdminister) return <Navigate to="/settings" replace />;
  if (!mayRead && maySeeAgents) return <Navigate to="/agents" replace />;
  return <Navigate to="/inbox" replace />;
}
