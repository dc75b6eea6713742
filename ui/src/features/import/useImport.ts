import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import {
  CallError,
  type ImportOptions,
  type ImportReport,
  readBase64,
  type Spreadsheet,
} from "@/backend";
import { useTell } from "@/records/Remarks";
import { useDraft, useDraftLabel } from "@/session/useDraft";
import { type LongCall, useLongCall, wasStopped } from "@/session/useLongCall";

export const MOST_MEGABYTES = 50;

export interface Reading {
  sheet: Spreadsheet;
  report: ImportReport;
}

interface Progress {
  isPending: boolean;
  error: Error | null;
}

export interface ImportJob {
  /** The file, with the options as last asked for. */
  sheet: Spreadsheet | null;
  /** The latest answer, which may be to earlier options. */
  report: ImportReport | null;
  /** The import that has just been made. */
  done: Reading | null;
  opening: Progress;
  previewing: Progress;
  applying: Progress;
  /** The preview or the import that is under way. */
  call: LongCall;
  open: (kind: string, file: File) => void;
  adjust: (options: ImportOptions) => void;
  /** Null unless what is on screen is exactly what would be imported. */
  apply: (() => void) | null;
  discard: () => void;
}

/** The preview is a mutation: a query would resend the file, and change, at every journal entry. */
export function useImport(): ImportJob {
  const { t } = useTranslation();
  const call = useLongCall();
  const { ask } = call;
  const queries = useQueryClient();
  const tell = useTell();
  const draft = useDraft<{ sheet: Spreadsheet | null }>(["import"], { sheet: null });
  useDraftLabel(draft, t("imports.title"));
  const { sheet } = draft.value;
  const [shown, setShown] = useState<Reading | null>(null);
  const [done, setDone] = useState<Reading | null>(null);
  const latest = useRef<Promise<ImportReport> | null>(null);

  const opening = useMutation({
    mutationFn: async (file: File) => {
      if (file.size <= MOST_MEGABYTES * 1_000_000) return readBase64(file);
      throw new Error(t("imports.tooLarge", { name: file.name, most: MOST_MEGABYTES }));
    },
  });
  const previewing = useMutation({
    mutationFn: (sheet: Spreadsheet) => {
      // A server reads two files at a time, so each preview stops the last one, and waits for it.
      call.stop();
      const own: Promise<ImportReport> = Promise.allSettled([latest.current]).then(() => {
        if (latest.current !== own) throw new CallError("STOPPED", "");
        return ask({ type: "import", sheet, apply: null, everyRecord: false });
      });
      latest.current = own;
      return own;
    },
  });
  const applying = useMutation({
    mutationFn: ({ sheet, report }: Reading) =>
      ask({ type: "import", sheet, apply: report.fingerprint, everyRecord: false }),
    onSuccess: ({ stopped }) => {
      draft.forget();
      tell({ stopped, remark: null });
    },
    onSettled: () => queries.invalidateQueries(),
  });

  // Callbacks given to `mutate` run only for its latest call, so a late answer is dropped.
  function read(next: Spreadsheet): void {
    previewing.mutate(next, { onSuccess: (report) => setShown({ sheet: next, report }) });
  }

  function preview(next: Spreadsheet): void {
    draft.edit({ sheet: next });
    read(next);
  }

  // A kept file is read against the records as they are now.
  const resume = useEffectEvent(() => {
    if (sheet !== null) read(sheet);
  });
  useEffect(() => resume(), []);

  function discard(): void {
    call.stop();
    previewing.reset();
    applying.reset();
    draft.discard();
    setShown(null);
    setDone(null);
  }

  function apply(reading: Reading): void {
    applying.mutate(reading, {
      onSuccess: (report) => {
        discard();
        setDone({ sheet: reading.sheet, report });
      },
      // The records may have changed since the preview.
      onError: (error) => {
        if (!wasStopped(error)) preview(reading.sheet);
      },
    });
  }

  const current = previewing.isSuccess && shown?.sheet === sheet && shown.report.question === null;
  return {
    sheet,
    report: shown?.report ?? null,
    done,
    opening,
    previewing,
    applying,
    call,
    discard,
    apply: current ? () => apply(shown) : null,
    open: (kind, file) => {
      discard();
      opening.mutate(file, {
        onSuccess: (data) => preview({ kind, name: file.name, data, options: {} }),
      });
    },
    adjust: (options) => {
      if (sheet === null || applying.isPending) return;
      applying.reset();
      preview({ ...sheet, options: { ...sheet.options, ...options } });
    },
  };
}
