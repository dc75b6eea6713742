import { useInbox } from "@/records/inbox/InboxProvider";

interface Raised {
  unverified: { executionId: string; permitId: string | null }[];
  storeAlarm: string | null;
  clockAlarm: string | null;
}

export function useAlarms(): Raised {
  const { query, items } = useInbox();
  return {
    unverified: items.flatMap(({ state, executionId, permitId }) =>
      state === "UNVERIFIED" && executionId !== null ? [{ executionId, permitId }] : [],
    ),
    storeAlarm: query.data?.storeAlarm ?? null,
    clockAlarm: query.data?.clockAlarm ?? null,
  };
}
