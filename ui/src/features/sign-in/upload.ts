import { ask, readBase64, type Uploaded } from "@/backend";

const PART_BYTES = 4 * 1024 * 1024;

/** Sends a backup a part at a time, and gives the id that restores it. */
export async function upload(
  file: Blob,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<string> {
  let id: string | null = null;
  let sent = 0;
  do {
    const data = await readBase64(file.slice(sent, sent + PART_BYTES));
    const answer: Uploaded = await ask({ type: "upload", upload: id, data });
    signal.throwIfAborted();
    id = answer.upload;
    sent += PART_BYTES;
    onProgress(Math.min(1, sent / file.size));
  } while (sent < file.size);
  return id;
}
