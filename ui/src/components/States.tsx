import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";
import { Notice } from "./Notice";

export function Loading(): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="placeholder" role="status">
      <span className="spinner" aria-hidden="true" />
      {t("common.loading")}
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactElement {
  return <div className="placeholder">{children}</div>;
}

interface FailureProps {
  error: Error;
  onRetry: () => unknown;
}

export function Failure({ error, onRetry }: FailureProps): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="placeholder">
      <Notice tone="FAILED" role="alert">
        {error.message}
      </Notice>
      <Button onPress={() => void onRetry()}>{t("common.retry")}</Button>
    </div>
  );
}
