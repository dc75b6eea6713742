import { useMutation } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { type Ask, type Export, type FilePart, saveFile } from "@/backend";
import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";
import { ErrorNotice, Notice } from "@/components/Notice";
import { useSession } from "@/session/SessionProvider";

interface Props {
  /** An export, or another way to get a file. */
  what: Export | ((ask: Ask) => Promise<FilePart>);
  variant?: "plain" | "link";
  children: ReactNode;
}

/** Saves an export that has no options. The desktop has no downloads bar, so it shows the path. */
export function DownloadButton({ what, variant, children }: Props): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const save = useMutation({
    mutationFn: async () =>
      saveFile(await (typeof what === "function" ? what(ask) : ask({ type: "export", what })), ask),
  });
  const path = save.data?.path ?? null;
  return (
    <>
      <Button variant={variant} isPending={save.isPending} onPress={() => save.mutate()}>
        {children}
      </Button>
      {(save.isError || path !== null) && (
        <Modal title={t("exports.title")} onClose={save.reset}>
          <div className="stack padded">
            <ErrorNotice error={save.error} />
            {path !== null && (
              <Notice tone="DONE" icon="check" role="status">
                {t("exports.saved", { path })}
              </Notice>
            )}
            <div className="row end">
              <Button autoFocus onPress={save.reset}>
                {t("common.close")}
              </Button>
            </div>
          </div>
        </Modal>
      )}
    </>
  );
}
