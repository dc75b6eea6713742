import { invoke, isTauri } from "@tauri-apps/api/core";

import type { Call, Request, Response } from "./generated";

/** How long to wait for an answer. Requests that are not listed may take any time. */
const DEADLINES_MS: Partial<Record<Request["type"], number>> = {
  changes: 15_000,
  doorbell: 15_000,
  job: 30_000,
  link: 15_000,
  sites: 15_000,
  signIn: 60_000,
};
const CHECK_EVERY_MS = 1_000;

const underWay = new Set<AbortController>();

/** Carries one call to whichever host serves the screens. It rejects only if no answer came. */
export async function send(call: Call, signal?: AbortSignal): Promise<Response> {
  signal?.throwIfAborted();
  const own = new AbortController();
  const giveUp = (): void => own.abort();
  const givenUp = new Promise<never>((_, reject) => {
    own.signal.addEventListener("abort", () => reject(new Error("The call was given up")));
  });

  // By the wall clock, because timers stop while a machine sleeps.
  const { type } = call.request;
  const dueAt = Date.now() + (DEADLINES_MS[type] ?? Infinity);
  const timer = setInterval(() => {
    if (Date.now() < dueAt) return;
    // Most calls have no deadline, so when the `changes` poll times out, all count as lost.
    for (const lost of type === "changes" ? underWay : [own]) lost.abort();
  }, CHECK_EVERY_MS);

  underWay.add(own);
  signal?.addEventListener("abort", giveUp);
  try {
    const answer = isTauri() ? invoke<Response>("call", { call }) : post(call, own.signal);
    return await Promise.race([answer, givenUp]);
  } finally {
    clearInterval(timer);
    underWay.delete(own);
    signal?.removeEventListener("abort", giveUp);
  }
}

async function post(call: Call, signal: AbortSignal): Promise<Response> {
  const { token, request } = call;
  const carriesFile = ["import", "upload", "attach"].includes(request.type);
  const reply = await fetch(carriesFile ? "/api/files" : "/api", {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(token === null ? {} : { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(call),
    signal,
  });
  const body: unknown = await reply.json();
  // A proxy can answer in the server's place, and knows nothing of what became of the call.
  if (typeof body !== "object" || body === null || !("type" in body && "value" in body)) {
    throw new Error(`HTTP ${reply.status} did not come from Aval`);
  }
  return body as Response;
}
