import { invoke, isTauri } from "@tauri-apps/api/core";

import type { Call, Response } from "./generated";

/** Carries one call to whichever host serves the screens. It rejects only if no answer came. */
export async function send(call: Call, signal?: AbortSignal): Promise<Response> {
  if (isTauri()) return invoke<Response>("call", { call });

  const reply = await fetch("/api", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(call),
    signal,
  });
  return (await reply.json()) as Response;
}
