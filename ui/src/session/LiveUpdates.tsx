import { useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactElement, type ReactNode, use, useEffect, useState } from "react";

import { type CutOff, follow } from "./follow";
import { useSession } from "./SessionProvider";
import { useDelivery } from "./useOutbox";

const CutOffContext = createContext<CutOff | null>(null);

/** Keeps the screens inside it current, and lets them know when it cannot. */
export function LiveUpdates({ children }: { children: ReactNode }): ReactElement {
  const { ask } = useSession();
  const queries = useQueryClient();
  const [cutOff, setCutOff] = useState<CutOff | null>(null);
  useDelivery();

  useEffect(() => {
    const following = new AbortController();
    void follow({ ask, queries, signal: following.signal, report: setCutOff });
    return () => following.abort();
  }, [ask, queries]);

  return <CutOffContext value={cutOff}>{children}</CutOffContext>;
}

/** Null while the screen is current. Nothing may be signed otherwise. */
export function useCutOff(): CutOff | null {
  return use(CutOffContext);
}
