import { Navigate } from "@tanstack/react-router";
import type { ReactElement } from "react";

import type { Session } from "@/backend";
import { useSession } from "@/session/SessionProvider";

/** Redirects someone without the permission, since all the screen's requests would be refused. */
export function onlyWith(
  flag: Extract<keyof Session, `may${string}`>,
  Screen: () => ReactElement,
  /** For someone who sees only their own. */
  Own?: () => ReactElement,
): () => ReactElement {
  return function Guarded() {
    const session = useSession();
    if (session[flag]) return <Screen />;
    return session.seesOwn && Own !== undefined ? <Own /> : <Navigate to="/executions" replace />;
  };
}
