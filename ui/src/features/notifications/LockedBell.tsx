import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { ask, hasCode, type Link } from "@/backend";
import { Notice } from "@/components/Notice";

import { type Matter, useTelling } from "./useTelling";

const POLL_MS = 10_000;

/**
 * A locked screen keeps only the `doorbell` token, which can read the ids of what waits and no
 * more.
 */
export function LockedBell({ doorbell, link }: { doorbell: string; link: Link }): ReactElement {
  const { t } = useTranslation();
  // Null once the sign-in has ended. That is final, so polling stops.
  const { data } = useQuery({
    queryKey: ["doorbell", doorbell],
    queryFn: () =>
      ask({ type: "doorbell" }, doorbell).catch((error: unknown) => {
        if (hasCode(error, "SIGNED_OUT")) return null;
        throw error;
      }),
    refetchInterval: ({ state }) => (state.data === null ? false : POLL_MS),
    refetchIntervalInBackground: true,
  });

  const { waiting = [], alerts = [], news = [] } = data ?? {};
  const words = t("notifications.signInToSee");
  const matters = [
    ...waiting.map((id): Matter => ({ kind: "waiting", id, words })),
    ...alerts.map((id): Matter => ({ kind: "alert", id, words })),
    ...news.map((id): Matter => ({ kind: "news", id, words })),
  ];
  useTelling(doorbell, link, data ? matters : undefined);

  return (
    <>
      {alerts.length > 0 && (
        <Notice tone="FAILED" role="alert">
          {t("notifications.alerts", { count: alerts.length })}
        </Notice>
      )}
      {waiting.length > 0 && (
        <Notice tone="UNKNOWN" icon="inbox" role="status">
          <strong>{t("notifications.waiting", { count: waiting.length })}</strong> {words}
        </Notice>
      )}
      {data === null && (
        <Notice tone="UNKNOWN" role="status">
          {t("notifications.ended")}
        </Notice>
      )}
    </>
  );
}
