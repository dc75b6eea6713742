import {
  keepPreviousData,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";

import type { Connections, Request } from "@/backend";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

/** Health changes with no journal entry, so it is polled. */
const REFRESH_MS = 10_000;

export const CONNECTIONS_KEY = ["connections"];

export function useConnections(): UseQueryResult<Connections> {
  const { ask } = useSession();
  const language = useLanguage();
  return useQuery({
    queryKey: [...CONNECTIONS_KEY, language],
    queryFn: () => ask({ type: "connections" }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

type Change = Extract<Request, { type: "connect" | "disconnect" }>;

/** Stays pending until the screen has refreshed, after a failure too. */
export function useConnectionChange(): UseMutationResult<Connections, Error, Change> {
  const { ask } = useSession();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (request: Change) => ask(request),
    onSettled: () => queries.invalidateQueries({ queryKey: CONNECTIONS_KEY }),
  });
}
