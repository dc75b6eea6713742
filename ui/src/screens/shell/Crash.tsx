import type { ErrorComponentProps } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Failure } from "@/components/States";

/** Stands in for a screen that threw while drawing, so that half a verdict is never shown. */
export function Crash({ error, reset }: ErrorComponentProps): ReactElement {
  const { t } = useTranslation();
  return (
    <Failure error={new Error(t("shell.crash", { problem: String(error) }))} onRetry={reset} />
  );
}
