import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";

import { CallError } from "@/backend";
import { useSession } from "@/session/SessionProvider";

interface Conversation {
  /** The backend's follow-up question, and the request that it is about. */
  question: { about: string; message: string } | null;
  refusal: Error | null;
  isPending: boolean;
  send: (text: string) => void;
  end: () => void;
}

/** Sends a request and opens its execution. `onHeard` is called unless the words were refused. */
export function useConversation(onHeard: () => void): Conversation {
  const { ask } = useSession();
  const navigate = useNavigate();
  const [question, setQuestion] = useState<Conversation["question"]>(null);
  const asking = useMutation({
    mutationFn: (text: string) => ask({ type: "ask", text, wait: false }),
    onSuccess: ({ executionId }) => {
      setQuestion(null);
      onHeard();
      return navigate({ to: "/inbox/executions/$executionId", params: { executionId } });
    },
    onError: (error, about) => {
      if (!isQuestion(error)) return;
      setQuestion({ about, message: error.message });
      onHeard();
    },
  });

  return {
    question,
    refusal: isQuestion(asking.error) ? null : asking.error,
    isPending: asking.isPending,
    send: (text) => {
      if (!asking.isPending) asking.mutate(text);
    },
    end: () => {
      setQuestion(null);
      if (!asking.isPending) asking.reset();
    },
  };
}

function isQuestion(error: Error | null): boolean {
  return error instanceof CallError && error.code === "AMBIGUOUS";
}
