import { invoke, isTauri } from "@tauri-apps/api/core";

import { i18next } from "@/i18n";

import type { Ask } from "./client";
import type { FilePart } from "./generated";

/** Long enough for the browser to have begun reading the file. */
const KEEP_URL_MS = 60_000;

export interface SavedFile {
  name: string;
  /** Null in a browser, which does not say where it saved the file. */
  path: string | null;
}

/**
 * Fetches the rest of an export and saves it: to disk on the desktop, as a download in a browser.
 */
export function saveFile(first: FilePart, ask: Ask): Promise<SavedFile> {
  return isTauri() ? write(first, ask) : download(first, ask);
}

async function* parts(first: FilePart, ask: Ask): AsyncGenerator<FilePart> {
  let part = first;
  yield part;
  while (part.more !== null) {
    part = await ask({ type: "fetch", more: part.more });
    yield part;
  }
}

async function write(first: FilePart, ask: Ask): Promise<SavedFile> {
  let path: string | null = null;
  try {
    for await (const part of parts(first, ask)) {
      path = await invoke<string>("save", { part, into: path });
    }
  } catch (cause) {
    const problem = cause instanceof Error ? cause.message : String(cause);
    const message = path === null ? problem : i18next.t("exports.incomplete", { problem, path });
    throw new Error(message, { cause });
  }
  return { name: first.name, path };
}

async function download(first: FilePart, ask: Ask): Promise<SavedFile> {
  const pieces: Blob[] = [];
  for await (const { data } of parts(first, ask)) pieces.push(decode(data));

  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(pieces, { type: first.mediaType }));
  link.download = first.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
  return { name: first.name, path: null };
}

function decode(base64: string): Blob {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Blob([bytes]);
}
