import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { type ExecutionView, isUnanswered, type Request } from "@/backend";
import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

import { STANDING_MS } from "../queries";
import { useTell } from "../Remarks";
import { followsItsPermit } from "./state";

export function useExecution(executionId: string): UseQueryResult<ExecutionView> {
  const { ask } = useSession();
  const language = useLanguage();
  return useQuery({
    queryKey: ["execution", executionId, language],
    queryFn: () => ask({ type: "show", execution: executionId }),
    refetchInterval: ({ state }) =>
      state.data && followsItsPermit(state.data) ? STANDING_MS : false,
    // Keep this execution on screen while another language loads, but never a different execution.
    placeholderData: (previous) => (previous?.executionId === executionId ? previous : undefined),
  });
}

/**
 * Starts a check and opens it at once, so that it is watched as it runs. It is refused with
 * `SIGNED` if it would discard a signature that the person was not told of.
 */
export function useCheck(
  permit: string,
): UseMutationResult<ExecutionView, Error, { told: boolean }> {
  const { ask } = useSession();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: ({ told }) => ask({ type: "check", permit, wait: false, keepSignatures: !told }),
    onSuccess: ({ executionId }) =>
      navigate({ to: "/inbox/executions/$executionId", params: { executionId } }),
  });
}

type Decision = Extract<Request, { type: "sign" | "cancel" | "readBack" | "revoke" | "takeOver" }>;

/** Acts on an execution. Stays pending until the screen has refreshed, after a failure too. */
export function useDecision(): UseMutationResult<ExecutionView, Error, Decision> {
  const { ask } = useSession();
  const { t } = useTranslation();
  const queries = useQueryClient();
  const tell = useTell();
  return useMutation({
    mutationFn: (request: Decision) => ask(request),
    onSuccess: ({ state, summary }, { type }) => {
      // The store failed after the signature. Only this answer says so, and not the next read.
      if (type === "sign" && state === "RUNNING") {
        tell({ title: t("signing.unfinished"), remark: summary, stopped: [] });
      }
    },
    onSettled: async (_, error) => {
      const reading = queries.invalidateQueries();
      // If the call got no answer, the refresh may hang too, so show the error without waiting.
      if (!isUnanswered(error)) await reading;
    },
  });
}
