import type { UseQueryResult } from "@tanstack/react-query";

import type { Figures } from "@/backend";
import { REFRESH_MS } from "@/records/queries";
import { useAnswer } from "@/session/useAnswer";

import type { Period } from "./period";

export function useFigures(period: Period): UseQueryResult<Figures> {
  return useAnswer(
    { type: "figures", ...period },
    {
      // Counting a long period again at every entry in the journal would hold up the alerts.
      staleTime: ({ state }) => (state.status === "success" ? "static" : 0),
      refetchInterval: REFRESH_MS,
    },
  );
}
