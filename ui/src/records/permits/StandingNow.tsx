import "./standing.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { PermitStanding } from "@/backend";
import { Status, TONE_ICONS } from "@/components/Status";
import { useCutOff } from "@/session/LiveUpdates";
import { useFormat } from "@/time/useFormat";

import { unsaid } from "./standing";

interface Props {
  now: PermitStanding | null;
  /** Texts shown right beside it, which it does not repeat. */
  beside?: string[];
}

/** How a permit stands now, whatever any earlier check found. */
export function StandingNow({ now, beside = [] }: Props): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const cutOff = useCutOff() !== null;
  if (now === null) return null;

  const problems = unsaid(now, beside);
  const headed = !beside.includes(now.headline);
  if (!headed && problems.length === 0) return null;

  const time = format.time(now.at);
  // A problem that cannot be read again is still worth showing. A clear verdict is not.
  const stale = cutOff && now.clear;
  const tone = stale ? "UNKNOWN" : now.tone;
  return (
    <div className="standing-now" data-tone={tone} role="group" aria-label={t("watch.now.label")}>
      {headed && (
        <p className="standing-headline">
          <Status tone={tone} icon={TONE_ICONS[tone] ?? (now.clear ? "check" : "dash")}>
            {stale ? t("watch.now.stale") : now.headline}
          </Status>{" "}
          <time className="soft small" dateTime={now.at}>
            {t(stale ? "watch.now.lastClear" : "watch.now.at", { time })}
          </time>
        </p>
      )}
      {problems.length > 0 && (
        <ul>
          {problems.map((problem) => (
            <li key={problem}>{problem}</li>
          ))}
        </ul>
      )}
    </div>
  );
}
