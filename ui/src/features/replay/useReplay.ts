import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";

import type { Replay } from "@/backend";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

interface Replaying {
  query: UseQueryResult<Replay>;
  /** Where the scrubber is, which the picture follows. Null until the last event is known. */
  wanted: number | null;
  goTo: (step: number) => void;
}

/** Asks for one step at a time, and keeps the one before on screen meanwhile. */
export function useReplay(execution: string): Replaying {
  const { ask } = useSession();
  const [wanted, setWanted] = useState<number | null>(null);
  const [step, setStep] = useState<number | null>(null);
  const query = useQuery({
    queryKey: ["replay", execution, step, useLanguage()],
    queryFn: () => ask({ type: "replay", execution, step }),
    placeholderData: keepPreviousData,
  });

  // Events that come later must not carry the replay along.
  if (wanted === null && query.data !== undefined) setWanted(query.data.step);
  if (step !== wanted && !query.isFetching) setStep(wanted);

  return { query, wanted, goTo: setWanted };
}
