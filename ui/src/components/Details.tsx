import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "./Icon";

/** Keeps ids, hashes and JSON one click further in. */
export function Details({
  label,
  children,
}: {
  label?: string;
  children: ReactNode;
}): ReactElement {
  const { t } = useTranslation();
  return (
    <details className="details">
      <summary>
        <Icon name="chevron" />
        {label ?? t("common.technical")}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
