import { useState } from "react";

import type { RecordChange } from "@/backend";
import { useChange } from "@/records/queries";
import type { Onces } from "@/session/drafts";

interface Tap {
  make: (change: RecordChange) => void;
  isPending: boolean;
  error: Error | null;
}

/** Each tap is a new act. Taken for a retry of an unanswered one, a second entry would go unrecorded. */
export function useTap(): Tap {
  const [onces] = useState<Onces>(new Map());
  const { mutate, isPending, error } = useChange(onces);
  return {
    isPending,
    error,
    make: (change) => {
      onces.clear();
      mutate(change);
    },
  };
}
