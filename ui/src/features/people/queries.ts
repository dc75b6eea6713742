import { useInfiniteQuery, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";

import { CallError, type PersonFile, type PersonRow } from "@/backend";
import type { Pages } from "@/components/usePages";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

export interface Matrix extends Pages<PersonRow> {
  columns: string[];
  /** The kinds of work, in words. */
  work: string[];
  total: number;
}

export function useMatrix(search: string, expiring: boolean): Matrix {
  const { ask } = useSession();
  const query = useInfiniteQuery({
    queryKey: ["people", search, expiring, useLanguage()],
    queryFn: ({ pageParam }) => ask({ type: "people", search, expiring, from: pageParam }),
    initialPageParam: 0,
    getNextPageParam: ({ next }) => next,
  });
  const { data, error, hasNextPage: more, isFetching, fetchNextPage } = query;
  const items = useMemo(() => data?.pages.flatMap(({ rows }) => rows) ?? [], [data]);

  // An empty page can have a next one. No row then scrolls into view to load it, so load it here.
  const hollow = more && items.length === 0;
  useEffect(() => {
    if (hollow && !isFetching && error === null) void fetchNextPage();
  }, [hollow, isFetching, error, data, fetchNextPage]);

  return {
    items,
    more,
    error,
    columns: data?.pages[0]?.columns ?? [],
    work: data?.pages[0]?.work ?? [],
    total: data?.pages[0]?.total ?? 0,
    loading: query.isPending || hollow,
    retry: query.refetch,
    onEnd: more ? () => isFetching || fetchNextPage() : undefined,
  };
}

/** Null for someone who is not on file. */
export function usePerson(id: string): UseQueryResult<PersonFile | null> {
  const { ask } = useSession();
  return useQuery({
    queryKey: ["person", id],
    queryFn: () =>
      ask({ type: "person", id }).catch((error: unknown) => {
        if (error instanceof CallError && error.code === "NOT_FOUND") return null;
        throw error;
      }),
  });
}
