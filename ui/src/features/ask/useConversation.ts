import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";

import { hasCode } from "@/backend";
import { type LongCall, useLongCall, wasStopped } from "@/session/useLongCall";

import { useKeepAnswer } from "./LastAnswer";

interface Conversation {
  /** The backend's follow-up question, and the request that it is about. */
  question: { about: string; message: string } | null;
  refusal: Error | null;
  isPending: boolean;
  call: LongCall;
  send: (text: string) => void;
  end: () => void;
}

/** Sends a request and opens its answer. Only a question that is on the screen can be answered. */
export function useConversation(onAnswered: () => void, onAskedBack: () => void): Conversation {
  const call = useLongCall();
  const navigate = useNavigate();
  const keep = useKeepAnswer();
  const [question, setQuestion] = useState<Conversation["question"]>(null);
  const asking = useMutation({
    mutationFn: (text: string) =>
      call.ask({ type: "ask", text, wait: false, afresh: question === null }),
    onSuccess: (answer) => {
      setQuestion(null);
      onAnswered();
      if ("executionId" in answer) {
        const { executionId } = answer;
        return navigate({ to: "/inbox/executions/$executionId", params: { executionId } });
      }
      keep(answer);
      return navigate({ to: "/inbox/answer" });
    },
    onError: (error, about) => {
      const askedBack = hasCode(error, "AMBIGUOUS");
      setQuestion(askedBack ? { about, message: error.message } : null);
      if (askedBack) onAskedBack();
    },
  });

  return {
    question,
    refusal: hasCode(asking.error, "AMBIGUOUS") || wasStopped(asking.error) ? null : asking.error,
    isPending: asking.isPending,
    call,
    send: (text) => {
      if (!asking.isPending) asking.mutate(text);
    },
    end: () => {
      setQuestion(null);
      if (!asking.isPending) asking.reset();
    },
  };
}
