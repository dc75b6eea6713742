import { Link } from "@tanstack/react-router";
import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { PermitFile, PermitStatus, Tone } from "@/backend";
import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";
import { Notice } from "@/components/Notice";
import { TONE_ICONS } from "@/components/Status";
import { CheckButton } from "@/records/executions/CheckButton";
import { useInbox } from "@/records/inbox/InboxProvider";
import { PrintButton } from "@/records/permits/PrintButton";
import { standingAlerts } from "@/records/permits/standing";
import { StandingNow } from "@/records/permits/StandingNow";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

import { allowedSteps, isInDoubt, nextStep, type Step } from "./steps";

interface Props {
  id: string;
  file: PermitFile;
  /** Its fire watch has yet to end, and comes before closing. */
  watched: boolean;
  /** Under the status. */
  alerts: ReactNode;
  /** After the other things that may be done. */
  links: ReactNode;
  onStep: (step: Step | "copy") => void;
}

function toneOf({ permit: { status }, overdue, alerts, now, sourceProblems }: PermitFile): Tone {
  const standing = standingAlerts(alerts);
  if (overdue || [now, ...standing].some((each) => each?.tone === "FAILED")) return "FAILED";
  if (now?.clear === false) return "UNKNOWN";
  if (status === undefined || standing.length + sourceProblems.length > 0) return "UNKNOWN";
  return status === "SUSPENDED" ? "CONFLICT" : "NORMAL";
}

function adviceOf(
  file: PermitFile,
): "overdueAdvice" | "alertAdvice" | `advice.${PermitStatus | "unknown"}` {
  if (file.overdue) return "overdueAdvice";
  return isInDoubt(file) ? "alertAdvice" : `advice.${file.permit.status ?? "unknown"}`;
}

/** Where the permit stands and what comes next, then everything else that may be done to it. */
export function NextAction({ id, file, watched, alerts, links, onStep }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { mayChange, mayRead } = useSession();
  const { status = "unknown", extendTo } = file.permit;
  const tone = toneOf(file);
  const icon = TONE_ICONS[tone];
  const notClear = file.now?.clear === false ? file.now.headline : null;
  const trouble = file.overdue ? t("permit.overdue") : notClear;
  // Checking again would drop the signatures already given, so an open check is offered instead.
  const underWay =
    useInbox().items.find(
      ({ permitId, section }) =>
        mayRead && permitId === id && (section === "NEEDS_YOU" || section === "WAITING"),
    )?.executionId ?? null;
  const next = underWay === null ? nextStep(file) : null;
  // Suspending again has one use: it stops a check that could release the permit.
  const stoppable = status !== "SUSPENDED" || underWay !== null;
  const steps = allowedSteps(file).filter(
    (step) => (step !== "suspend" || stoppable) && (step !== "close" || !watched),
  );
  const prominent = steps.filter((step) => step === next || step === "suspend");

  return (
    <>
      <section className="verdict card" data-tone={tone} aria-label={t("permit.standing")}>
        <div className="verdict-text" role="status">
          <h2>
            {icon !== null && <Icon name={icon} />}
            {t(`permit.status.${status}`)}
            {trouble !== null && ` · ${trouble}`}
          </h2>
          <p>
            {!mayRead && status === "REQUESTED"
              ? t("own.requested")
              : t(watched ? "job.fireWatch.advice" : `permit.${adviceOf(file)}`)}
          </p>
        </div>
        {underWay !== null && (
          <Link
            className="button"
            data-variant="primary"
            to="/inbox/executions/$executionId"
            params={{ executionId: underWay }}
          >
            {t("permit.openCheck")}
          </Link>
        )}
        {underWay === null && file.may.includes("check") && (
          <CheckButton permit={id} primary={next === "check"}>
            {t("inbox.checkNow")}
          </CheckButton>
        )}
        {prominent.map((step) => (
          <Button
            key={step}
            variant={step === "suspend" ? "danger" : "primary"}
            onPress={() => onStep(step)}
          >
            {t(`permit.offer.${step}`)}
          </Button>
        ))}
        {file.may.includes("print") && <PrintButton permit={id} />}
        {(file.now?.clear === false || tone === "NORMAL") && (
          <StandingNow
            now={file.now}
            beside={[trouble ?? "", ...standingAlerts(file.alerts).map(({ message }) => message)]}
          />
        )}
        {extendTo !== undefined && (
          <Notice tone="UNKNOWN" icon="clock">
            {t("permit.extend.asked", { end: format.dateTime(extendTo) })}
          </Notice>
        )}
      </section>
      {alerts}
      <div className="row links">
        {steps
          .filter((step) => !prominent.includes(step))
          .map((step) => (
            <Button key={step} variant="link" onPress={() => onStep(step)}>
              {t(`permit.offer.${step}`)}
            </Button>
          ))}
        {mayChange.includes("workPermit.save") && (
          <Button variant="link" onPress={() => onStep("copy")}>
            {t("permit.offer.copy")}
          </Button>
        )}
        {links}
      </div>
    </>
  );
}
