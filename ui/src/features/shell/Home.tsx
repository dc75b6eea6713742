import { Navigate } from "@tanstack/react-router";
import type { ReactElement } from "react";

import { useSession } from "@/session/SessionProvider";

/** Leads to the first screen that has something for this person. */
export function Home(): ReactElement {
  const { mayRead, mayAdminister } = useSession();
  return <Navigate to={mayAdminister && !mayRead ? "/settings" : "/inbox"} replace />;
}
