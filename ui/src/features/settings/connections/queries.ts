import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";

import type { Connections } from "@/backend";
import { useAnswer } from "@/session/useAnswer";

/** Health changes with no journal entry, so it is polled. */
const REFRESH_MS = 10_000;

export const CONNECTIONS_KEY = ["connections"];

export function useConnections(): UseQueryResult<Connections> {
  return useAnswer(
    { type: "connections" },
    { placeholderData: keepPreviousData, refetchInterval: REFRESH_MS },
  );
}
