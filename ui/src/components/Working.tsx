import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Progress } from "@/backend";
import { useFormat } from "@/time/useFormat";

import { Button } from "./Button";

interface Props {
  label: string;
  progress: Progress | null;
  stopping?: boolean;
  onStop?: () => void;
}

/** Long work, with how far it has come and a way to cancel it. */
export function Working({ label, progress, stopping, onStop }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <div className="progress">
      <label>
        <span>
          {label}{" "}
          {progress !== null &&
            t("common.outOf", {
              part: format.number(progress.done),
              whole: format.number(progress.total),
            })}
        </span>
        <progress value={progress?.done} max={progress?.total} />
      </label>
      {onStop !== undefined && (
        <Button isPending={stopping} onPress={onStop}>
          {t("common.cancel")}
        </Button>
      )}
    </div>
  );
}
