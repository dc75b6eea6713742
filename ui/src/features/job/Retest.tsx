import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { URGENCY_TONES } from "@/components/Countdown";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { useFields } from "@/records/described/kinds";
import { outsideLimits } from "@/records/job/pending";
import type { Job } from "@/records/job/useJob";
import { inOrderOf } from "@/records/permits/readings";
import { ReadingsTable } from "@/records/permits/ReadingsTable";
import { remaining } from "@/time/remaining";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { span } from "./span";

/** When the next gas test is due, and the latest at each point. */
export function Retest({ job, onRecord }: { job: Job; onRecord: () => void }): ReactElement | null {
  const { t } = useTranslation();
  const gases = useFields("gasTest").filter(({ gas }) => gas !== null);
  const mayRecord = job.may.includes("gasTest.record");
  const rows = inOrderOf(job.permit.gasPoints ?? [], job.gasTests).map((test) => {
    const outside = outsideLimits(test, gases);
    return { test, outside, failed: outside.length > 0, standing: null };
  });
  if (rows.length === 0 && !mayRecord) return null;
  return (
    <Section title={t("checks.tests.title")}>
      {job.retestAt !== null && <Due at={job.retestAt} offsetMs={job.offsetMs} />}
      {mayRecord && <Button onPress={onRecord}>{t("fieldwork.gas.offer")}</Button>}
      {rows.length > 0 && <ReadingsTable gases={gases} rows={rows} />}
    </Section>
  );
}

function Due({ at, offsetMs }: { at: string; offsetMs: number }): ReactElement {
  const { t } = useTranslation();
  const now = useNow() + offsetMs;
  const time = useFormat().moment(at, now);
  const { urgency } = remaining(at, now);
  const apart = span(Math.abs(Date.parse(at) - now));
  return (
    <p className="job-figure">
      <Status tone={URGENCY_TONES[urgency]} icon={urgency === "over" ? "warning" : "clock"}>
        {t(urgency === "over" ? "job.retest.late" : "job.retest.due", { span: apart, time })}
      </Status>
    </p>
  );
}
