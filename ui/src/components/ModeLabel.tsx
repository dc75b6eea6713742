import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

export type Mode = "live" | "demo" | "replay" | "simulation";

export function ModeLabel({ mode }: { mode: Mode }): ReactElement {
  const { t } = useTranslation();
  return (
    <span className="mode-label" data-mode={mode}>
      {t(`common.mode.${mode}`)}
    </span>
  );
}
