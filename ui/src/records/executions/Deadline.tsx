import "./deadline.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Countdown, URGENCY_TONES } from "@/components/Countdown";
import { Notice } from "@/components/Notice";
import { remaining } from "@/time/remaining";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

/** Whichever runs out first: the oldest gas test, or the time to sign. */
export function Deadline({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const { expiresAt, atmosphere } = view;
  const freshUntil = atmosphere?.freshUntil ?? null;
  const gasFirst =
    freshUntil !== null && (expiresAt === null || Date.parse(freshUntil) < Date.parse(expiresAt));
  const until = gasFirst ? freshUntil : expiresAt;
  if (until === null) return null;

  const { urgency } = remaining(until, now);
  const message =
    `signing.deadline.${gasFirst ? "gas" : "round"}${urgency === "over" ? "Over" : ""}` as const;
  return (
    <div className="deadline">
      <Notice tone={URGENCY_TONES[urgency]} icon="clock" action={<Countdown until={until} />}>
        {t(message, { time: format.time(until), point: atmosphere?.oldestPoint ?? "?" })}
      </Notice>
    </div>
  );
}
