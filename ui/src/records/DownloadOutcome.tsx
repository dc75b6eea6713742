import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { SavedFile } from "@/backend";
import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";
import { ErrorNotice, Notice } from "@/components/Notice";

interface Props {
  title: string;
  saved?: SavedFile;
  error?: Error | null;
  onClose: () => void;
}

/** Where a file went, or why there is none. */
export function DownloadOutcome({ title, saved, error = null, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Modal title={title} onClose={onClose}>
      <div className="stack padded">
        <ErrorNotice error={error} />
        {saved !== undefined && (
          <Notice tone="DONE" icon="check" role="status">
            {saved.path === null
              ? t("exports.downloaded", { name: saved.name })
              : t("exports.saved", { path: saved.path })}
          </Notice>
        )}
        <div className="row end">
          <Button autoFocus onPress={onClose}>
            {t("common.close")}
          </Button>
        </div>
      </div>
    </Modal>
  );
}
