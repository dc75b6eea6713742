import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";

import type { Ask, BundleMove, ReleaseFile, Releases, Setting } from "@/backend";
import { useLanguage } from "@/i18n";
import { useTell } from "@/records/Remarks";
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

/** A step, and any that must be taken before it. */
export type Moving = BundleMove & { after?: BundleMove[] };

/** Stays pending until the screen has refreshed, after a failure too. What it stopped is told. */
export function useMove(
  bundle: string,
  through?: Ask,
): UseMutationResult<ReleaseFile, Error, Moving> {
  const { ask } = useSession();
  const queries = useQueryClient();
  const tell = useTell();
  const take = (step: BundleMove): Promise<ReleaseFile> =>
    (through ?? ask)({ type: "moveBundle", bundle, step });
  return useMutation({
    mutationFn: async ({ after = [], ...step }: Moving) => {
      for (const earlier of after) await take(earlier);
      return take(step);
    },
    onSuccess: ({ stopped }) => tell({ stopped, remark: null }),
    onSettled: () => queries.invalidateQueries(),
    // A request may hold a passphrase.
    gcTime: 0,
  });
}
