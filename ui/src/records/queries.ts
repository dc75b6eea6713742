import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";

import type { Area, Changed, PermitFile, RecordChange } from "@/backend";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

/** A permit becomes overdue, or changes in another system, with no entry in the journal. */
export const REFRESH_MS = 60_000;

export function usePermit(permit: string): UseQueryResult<PermitFile> {
  const { ask } = useSession();
  const language = useLanguage();
  return useQuery({
    queryKey: ["permit", permit, language],
    queryFn: () => ask({ type: "permit", permit }),
    refetchInterval: REFRESH_MS,
  });
}

export function useAreas(): UseQueryResult<Area[]> {
  const { ask } = useSession();
  return useQuery({ queryKey: ["areas"], queryFn: () => ask({ type: "areas" }) });
}

/** Stays pending until the screen has refreshed, after a failure too. */
export function useChange(): UseMutationResult<Changed, Error, RecordChange> {
  const { ask } = useSession();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (change: RecordChange) => ask({ type: "change", change }),
    onSettled: () => queries.invalidateQueries(),
  });
}
