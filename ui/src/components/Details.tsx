import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "./Icon";

interface Props {
  label?: string;
  /** For what is private: it is not on the page until opened, so a search cannot find it. */
  lazy?: boolean;
  children: ReactNode;
}

/** Keeps ids, hashes and JSON one click further in. */
export function Details({ label, lazy = false, children }: Props): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <details className="details" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {label ?? t("common.technical")}
      </summary>
      <div className="stack">{(open || !lazy) && children}</div>
    </details>
  );
}
