import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { storedActs } from "@/session/outbox";

/** Kept acts are sent only under the sign-in of whoever recorded them. */
export function Unsent({ tenant }: { tenant: string }): ReactElement | null {
  const { t } = useTranslation();
  const acts = storedActs(tenant);
  if (acts.length === 0) return null;
  const users = [...new Set(acts.map(({ user }) => user))].join(", ");
  return (
    <Notice tone="UNKNOWN" icon="clock" role="status">
      {t("job.outbox.signIn", { count: acts.length, users })}
    </Notice>
  );
}
