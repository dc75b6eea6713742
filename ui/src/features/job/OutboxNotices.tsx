import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Details } from "@/components/Details";
import { Notice } from "@/components/Notice";
import { useFields } from "@/records/described/kinds";
import type { Values } from "@/records/described/values";
import type { Job } from "@/records/job/useJob";
import type { Kept } from "@/session/outbox";
import { useSession } from "@/session/SessionProvider";
import { useOutbox } from "@/session/useOutbox";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

/** An act that goes straight through is not worth a notice that flashes by. */
const USUAL_MS = 1_000;

/** What was refused, what the server had to say of an act, and what still waits. */
export function OutboxNotices(): ReactElement {
  const { t } = useTranslation();
  const { outbox } = useSession();
  const { kept, made, unstored } = useOutbox();
  const now = useNow();
  const waiting = kept.filter(({ refusal }) => refusal === undefined);
  const slow = waiting.some(({ keptMs }) => Math.abs(now - keptMs) > USUAL_MS);

  return (
    <>
      {kept
        .filter(({ refusal }) => refusal !== undefined)
        .map((act) => (
          <Notice key={act.once} tone="FAILED" role="alert">
            <p>
              <strong>{t("job.outbox.refused")}</strong> {act.refusal}
            </p>
            <Act act={act} />
            <div className="row links">
              <Button variant="link" onPress={() => outbox.resend(act)}>
                {t("job.outbox.resend")}
              </Button>
              <Button variant="link" onPress={() => outbox.discard(act)}>
                {t("job.outbox.discard")}
              </Button>
            </div>
          </Notice>
        ))}
      {made
        .filter(({ remark }) => remark !== null)
        .map((act) => (
          <Notice
            key={act.once}
            tone="UNKNOWN"
            role="alert"
            action={
              <Button variant="link" onPress={() => outbox.forgetRemark(act)}>
                {t("common.close")}
              </Button>
            }
          >
            <strong>{act.remark}</strong>
            <Act act={act} />
          </Notice>
        ))}
      {slow && (
        <Notice tone="UNKNOWN" icon="clock" role="status">
          <Details label={t("job.outbox.waiting", { count: waiting.length })}>
            {waiting.map((act) => (
              <Act key={act.once} act={act} />
            ))}
          </Details>
          {unstored && <strong>{t("job.outbox.unstored")}</strong>}
        </Notice>
      )}
    </>
  );
}

/** What others left unsent on this device. It can be sent from here, and never discarded. */
export function LeftUnsent({ job }: { job: Job }): ReactElement | null {
  const { t } = useTranslation();
  const { outbox, mayChange } = useSession();
  const acts = job.left.map(({ act }) => act);
  if (acts.length === 0) return null;
  const users = [...new Set(acts.map(({ user }) => user))].join(", ");
  const sendable = acts.filter(({ change }) => mayChange.includes(change.type));

  function send(): void {
    for (const act of sendable) {
      const { change, user } = act;
      if (change.type !== "workPermit.suspend") outbox.takeOver(act);
      else {
        const reason = t("job.left.reason", { user, reason: change.reason });
        outbox.takeOver({ ...act, change: { ...change, reason } });
      }
    }
  }

  return (
    <Notice tone="FAILED">
      <div className="stack tight">
        <strong>{t("job.left.advice", { users })}</strong>
        {acts.map((act) => (
          <Act key={act.once} act={act} />
        ))}
        {sendable.length > 0 && <Button onPress={send}>{t("job.left.send")}</Button>}
      </div>
    </Notice>
  );
}

/** All that was recorded, so that a refused act can be read out over the radio or typed again. */
function Act({ act: { permitId, change, name } }: { act: Kept }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const gases = useFields("gasTest").filter(({ gas }) => gas !== null);

  function what(): string {
    if (change.type === "workPermit.suspend")
      return t("job.outbox.stop", { reason: change.reason });
    if (change.type === "entry.record") return t(`job.outbox.${change.direction}`, { name });
    const test: Values = change.test;
    const readings = gases.flatMap(({ name, label, unit }) => {
      const value = test[name];
      return typeof value === "number" ? `${label} ${format.measure(value, unit)}` : [];
    });
    return t("job.outbox.reading", { point: change.test.point, readings: readings.join("; ") });
  }

  const { at } = change.type === "gasTest.record" ? change.test : change;
  return (
    <p className="small">{[at && format.time(at), permitId, what()].filter(Boolean).join(" · ")}</p>
  );
}
