import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";

import type { Ask, BundleMove, ReleaseFile, Releases, Setting } from "@/backend";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

export function useRollouts(): UseQueryResult<Releases> {
  const { ask } = useSession();
  return useQuery({ queryKey: ["rollouts"], queryFn: () => ask({ type: "releases" }) });
}

export function useRollout(bundle: string): UseQueryResult<ReleaseFile> {
  const { ask } = useSession();
  return useQuery({
    queryKey: ["rollout", bundle, useLanguage()],
    queryFn: () => ask({ type: "release", bundle }),
  });
}

/** The settings of the bundle in force. */
export function useSettings(): UseQueryResult<Setting[]> {
  const { ask } = useSession();
  return useQuery({
    queryKey: ["settings", useLanguage()],
    queryFn: () => ask({ type: "settings" }),
  });
}

/** Stays pending until the screen has refreshed, after a failure too. */
export function useMove(
  bundle: string,
  through?: Ask,
): UseMutationResult<ReleaseFile, Error, BundleMove> {
  const { ask } = useSession();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (step: BundleMove) => (through ?? ask)({ type: "moveBundle", bundle, step }),
    onSettled: () => queries.invalidateQueries(),
    // A request may hold a passphrase.
    gcTime: 0,
  });
}
