import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { ask, isPassing, type Link, type SiteView } from "@/backend";
import { backoffMs } from "@/session/backoff";

/** Live updates need a sign-in, so the sign-in screen polls. */
const REFRESH_MS = 10_000;

const UNTIL_ANSWERED = {
  retry: (_: number, error: Error): boolean => isPassing(error),
  retryDelay: backoffMs,
};

export function useLink(): UseQueryResult<Link> {
  return useQuery({ queryKey: ["link"], queryFn: () => ask({ type: "link" }), ...UNTIL_ANSWERED });
}

export function useSites(): UseQueryResult<SiteView[]> {
  return useQuery({
    queryKey: ["sites"],
    queryFn: () => ask({ type: "sites" }),
    refetchInterval: REFRESH_MS,
    ...UNTIL_ANSWERED,
  });
}
