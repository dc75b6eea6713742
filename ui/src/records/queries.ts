import {
  useMutation,
  type UseMutationResult,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useState } from "react";

import {
  type Area,
  type Changed,
  type Credentials,
  hasCode,
  newCallId,
  type PermitFile,
  type RecordChange,
} from "@/backend";
import type { Onces } from "@/session/drafts";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

import { useTell } from "./Remarks";

/** For what can change with no entry in the journal, and is not urgent. */
export const REFRESH_MS = 60_000;
/** Time alone, or another system, can change how a permit stands. */
export const STANDING_MS = 10_000;

export function usePermit(permit: string): UseQueryResult<PermitFile> {
  return useAnswer({ type: "permit", permit }, { refetchInterval: STANDING_MS });
}

export function useAreas(): UseQueryResult<Area[]> {
  return useAnswer({ type: "areas" });
}

/** A change, and any that must be made before it, or anyone who must sign it. */
type Changing = RecordChange & { after?: RecordChange[]; signers?: Credentials[] };

/** The last change has one name whatever it says, so that an edited retry is known for a retry. */
const LAST = "last";

/**
 * Stays pending until the screen has refreshed, after a failure too. Any remark is told.
 * A retry is never done twice. Given a draft's `onces`, that holds for a reopened form too.
 */
export function useChange(kept?: Onces): UseMutationResult<Changed, Error, Changing> {
  const { ask } = useSession();
  const queries = useQueryClient();
  const tell = useTell();
  const [own] = useState<Onces>(new Map());
  const onces = kept ?? own;

  async function make(
    change: RecordChange,
    name: string,
    signers?: Credentials[],
  ): Promise<Changed> {
    const once = onces.get(name) ?? newCallId();
    onces.set(name, once);
    const changed = await ask({ type: "change", change, once, signers }).catch((error: unknown) => {
      // The refusal says what was saved, so a further send is meant.
      if (hasCode(error, "ALREADY_DONE")) onces.delete(name);
      throw error;
    });
    tell(changed);
    return changed;
  }

  return useMutation({
    mutationFn: async ({ after = [], signers, ...change }: Changing) => {
      for (const earlier of after) await make(earlier, JSON.stringify(earlier));
      const changed = await make(change, LAST, signers);
      onces.clear();
      return changed;
    },
    onSettled: () => queries.invalidateQueries(),
  });
}
