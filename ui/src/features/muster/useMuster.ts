import type { UseQueryResult } from "@tanstack/react-query";

import type { Muster } from "@/backend";
import { STANDING_MS } from "@/records/queries";
import { useCutOff } from "@/session/LiveUpdates";
import { useAnswer } from "@/session/useAnswer";
import { useNow } from "@/time/useNow";

/** A read can hang, or a machine sleep, with no failure to show for it. */
const TRUSTED_MS = 6 * STANDING_MS;
/** So that it outlasts the step between the board and its own screen, even when cut off. */
const KEPT_MS = 1_000;

export interface MusterState {
  query: UseQueryResult<Muster>;
  isCurrent: boolean;
  now: number;
}

export function useMuster(): MusterState {
  const query = useAnswer({ type: "muster" }, { refetchInterval: STANDING_MS, gcTime: KEPT_MS });
  const cutOff = useCutOff();
  const now = useNow();
  const isCurrent = query.isSuccess && cutOff === null && now - query.dataUpdatedAt < TRUSTED_MS;
  return { query, isCurrent, now };
}
