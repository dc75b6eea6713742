import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Icon, type IconName } from "@/components/Icon";
import { ModeLabel } from "@/components/ModeLabel";
import type { Job } from "@/records/job/useJob";
import { useSession } from "@/session/SessionProvider";
import { age } from "@/time/age";
import { useNow } from "@/time/useNow";

import { nameOf } from "./crew";
import { type Shown, shownSignal } from "./signal";

const SHAPES: Record<Shown, IconName> = {
  GO_ON: "go",
  STOP: "stop",
  CUT_OFF: "warning",
  JUDGING: "clock",
  NO_ENTRY: "warning",
  NOT_YET: "clock",
  FIRE_WATCH: "eye",
  OVER: "dash",
};

/** The one word, which never leaves the top of the screen. */
export function Verdict({ job, children }: { job: Job; children?: ReactNode }): ReactElement {
  const { t } = useTranslation();
  const { demo } = useSession().site;
  const since = age(job.askedMs, useNow());
  const shown = shownSignal(job);
  return (
    <div className="job-verdict" data-signal={shown}>
      <Icon name={SHAPES[shown]} />
      <div>
        <p className="job-word" role="status" aria-live="assertive" aria-label={t("job.verdict")}>
          {t(`job.signal.${shown}`)}
        </p>
        <p role="timer">{t(job.isCurrent ? "job.age" : "job.lastHeard", { age: since })}</p>
      </div>
      {children ?? <ModeLabel mode={demo === null ? "live" : "demo"} />}
    </div>
  );
}

/** Why, and which job. `failure` is the server's, if it answers and cannot say. */
export function Reasons({ job, failure }: { job: Job; failure: Error | null }): ReactElement {
  const { t } = useTranslation();
  const { id, permit, area, inside, isCurrent } = job;
  const shown = shownSignal(job);
  // The server's words for another signal could say to go on.
  const served = shown === job.signal;
  const reasons = [
    ...job.halts.map((halt) => t(`job.halt.${halt}`)),
    ...job.left.map(({ halt, act }) => t(`job.left.${halt}`, { user: act.user })),
    ...(shown === "NO_ENTRY" ? job.entryBars : []),
    ...(served || shown === "NO_ENTRY" ? job.reasons : []),
    ...(shown === "JUDGING" ? [t("job.judging")] : []),
    ...(isCurrent ? [] : [t(shown === "STOP" ? "job.cutOff.stopped" : "job.cutOff.advice")]),
    ...(failure === null ? [] : [failure.message]),
  ];
  return (
    <section className="job-reasons" data-signal={shown} aria-label={t("job.why")}>
      {shown === "STOP" && inside.length > 0 && (
        <p className="job-get-out">{t("job.getOut", { names: inside.map(nameOf).join(", ") })}</p>
      )}
      {served && shown !== "GO_ON" && reasons.length === 0 && <p>{job.headline}</p>}
      {[...new Set(reasons)].map((reason) => (
        <p key={reason} className={shown === "GO_ON" ? "job-caveat" : undefined}>
          {reason}
        </p>
      ))}
      <h1>{[id, permit.title, area].filter(Boolean).join(" · ")}</h1>
    </section>
  );
}
