import "./standing.css";

import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";

/** One gas's figure. Outside its limits it has a colour, a shape and words, even once voided. */
export function Reading({
  outside,
  children,
}: {
  outside: boolean;
  children: ReactNode;
}): ReactElement {
  const { t } = useTranslation();
  if (!outside) return <>{children}</>;
  return (
    <strong className="bad-reading" data-tone="FAILED">
      <Icon name="warning" />
      {children}
      <span className="visually-hidden"> ({t("checks.tests.failed")})</span>
    </strong>
  );
}
