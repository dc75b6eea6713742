import { useMutation, type UseMutationResult } from "@tanstack/react-query";

import { type Ask, type Export, type FilePart, type SavedFile, saveFile } from "@/backend";
import { useSession } from "@/session/SessionProvider";

/** An export, or another way to get a file. */
export type Download = Export | ((ask: Ask) => Promise<FilePart>);

export function useDownload(what: Download): UseMutationResult<SavedFile, Error, void> {
  const { ask } = useSession();
  return useMutation({
    mutationFn: async () =>
      saveFile(await (typeof what === "function" ? what(ask) : ask({ type: "export", what })), ask),
  });
}
