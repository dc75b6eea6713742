import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";

import { useLanguage } from "@/i18n";

export interface Pages<Item> {
  items: Item[];
  /** Whether there are pages still to load. */
  more: boolean;
  loading: boolean;
  error: Error | null;
  retry: () => unknown;
  onEnd: (() => unknown) | undefined;
}

/** A list that the backend gives a page at a time, newest first. */
export function usePages<Item>(
  key: unknown[],
  load: (before: number | null) => Promise<{ items: Item[]; next: number | null }>,
): Pages<Item> {
  const query = useInfiniteQuery({
    queryKey: [...key, useLanguage()],
    queryFn: ({ pageParam }) => load(pageParam),
    initialPageParam: null as number | null,
    getNextPageParam: ({ next }) => next,
  });
  const { data, error, hasNextPage: more, isFetching, fetchNextPage } = query;
  const items = useMemo(() => data?.pages.flatMap((page) => page.items) ?? [], [data]);

  // An empty page can have a next one. No row then scrolls into view to load it, so load it here.
  const hollow = more && !isFetching && error === null && items.length === 0;
  useEffect(() => {
    if (hollow) void fetchNextPage();
  }, [hollow, data, fetchNextPage]);

  return {
    items,
    more,
    error,
    loading: query.isPending || (more && items.length === 0),
    retry: query.refetch,
    onEnd: more ? () => isFetching || fetchNextPage() : undefined,
  };
}
