import { Link, Navigate } from "@tanstack/react-router";
import { createContext, type ReactElement, type ReactNode, use, useState } from "react";
import { useTranslation } from "react-i18next";

import type { LookedUp } from "@/backend";
import { LookedUpAnswer } from "@/records/answers/LookedUpAnswer";

type Kept = [LookedUp | null, (found: LookedUp) => void];

const LastAnswerContext = createContext<Kept>([null, () => undefined]);

/** An answer that was looked up is in no journal, so the latest is kept here until the screen locks. */
export function LastAnswerProvider({ children }: { children: ReactNode }): ReactElement {
  return <LastAnswerContext value={useState<LookedUp | null>(null)}>{children}</LastAnswerContext>;
}

export function useKeepAnswer(): Kept[1] {
  return use(LastAnswerContext)[1];
}

export function LastAnswer(): ReactElement {
  const { t } = useTranslation();
  const [found] = use(LastAnswerContext);
  if (found === null) return <Navigate to="/inbox" replace />;
  const { permitId } = found;
  const open = permitId !== null && (
    <Link className="button" to="/permits/$permitId" params={{ permitId }}>
      {t("permit.open")}
    </Link>
  );
  return <LookedUpAnswer key={found.at} found={found} action={open} />;
}
