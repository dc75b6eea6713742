import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";

import { DownloadOutcome } from "./DownloadOutcome";
import { type Download, useDownload } from "./useDownload";

interface Props {
  what: Download;
  variant?: "plain" | "link";
  children: ReactNode;
}

/** Saves an export that has no options. The desktop has no downloads bar, so it shows the path. */
export function DownloadButton({ what, variant, children }: Props): ReactElement {
  const { t } = useTranslation();
  const save = useDownload(what);
  const path = save.data?.path ?? null;
  return (
    <>
      <Button variant={variant} isPending={save.isPending} onPress={() => save.mutate()}>
        {children}
      </Button>
      {(save.isError || path !== null) && (
        <DownloadOutcome
          title={t("exports.title")}
          saved={save.data}
          error={save.error}
          onClose={save.reset}
        />
      )}
    </>
  );
}
