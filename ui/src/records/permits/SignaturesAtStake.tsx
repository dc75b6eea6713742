import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { useAnswer } from "@/session/useAnswer";

/** For a form that changes what people have signed. A new permit has no id yet. */
export function SignaturesAtStake({ permit }: { permit?: string }): ReactElement | null {
  const { t } = useTranslation();
  const file = useAnswer(
    { type: "permit", permit: permit ?? "" },
    { enabled: permit !== undefined },
  );
  const names = file.data?.signedBy ?? [];
  if (names.length === 0) return null;
  return <Notice tone="CONFLICT">{t("execution.atStake", { names: names.join(", ") })}</Notice>;
}
