import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Tone } from "@/backend";
import { Icon } from "@/components/Icon";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Empty } from "@/components/States";
import { Status } from "@/components/Status";
import { Working } from "@/components/Working";
import { KeptRules } from "@/records/bundles/KeptRules";
import { countOf, type Group, GROUPS, LOOKS } from "@/records/bundles/tally";
import { useFormat } from "@/time/useFormat";

import { ChangeList } from "./ChangeList";
import { useComparing } from "./CompareProvider";
import type { Run } from "./useRun";

export function RunResult({ run, outdated }: { run: Run; outdated: boolean }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { stop } = useComparing();
  const [picked, setPicked] = useState<Group | null>(null);
  const { state, tally } = run;
  const { done, total } = tally;
  const only = picked !== null && countOf(tally, picked) > 0 ? picked : null;
  const nothing = state === "complete" && done === 0;

  return (
    <>
      <div className="stack compare-summary">
        {outdated && (
          <Notice tone="UNKNOWN" role="status">
            {t("compare.outdated")}
          </Notice>
        )}
        {state === "running" && (
          <Working
            label={t("compare.running")}
            progress={total === null ? null : { done, total }}
            onStop={stop}
          />
        )}
        <ErrorNotice error={run.error} />
        {state === "stopped" && done === 0 && (
          <Notice tone="UNKNOWN" role="alert">
            {t("compare.stoppedAtOnce")}
          </Notice>
        )}
        {done > 0 && <Headline run={run} />}
        <KeptRules rules={tally.keptRules} />
        {done > 0 && (
          <div className="tally" role="group" aria-label={t("compare.kinds")}>
            {GROUPS.map((group) => {
              const count = countOf(tally, group);
              return (
                <button
                  key={group}
                  type="button"
                  data-tone={count === 0 ? "NORMAL" : LOOKS[group].tone}
                  disabled={count === 0}
                  aria-pressed={only === group}
                  onClick={() => setPicked(only === group ? null : group)}
                >
                  <strong>{format.number(count)}</strong> {t(`compare.change.${group}`)}
                </button>
              );
            })}
          </div>
        )}
      </div>
      {nothing && (
        <Empty>
          <Status tone="UNKNOWN">{t("compare.nothing")}</Status>
        </Empty>
      )}
      {done > tally.unchanged && <ChangeList key={only} run={run} only={only} />}
    </>
  );
}

/** "No change" is said plainly only of a whole run in which everything could be compared. */
function Headline({ run: { state, tally } }: { run: Run }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { changed, done, total, unchanged } = tally;
  const nowReady = countOf(tally, "NOW_READY");
  const unknown = countOf(tally, "CANNOT_COMPARE");
  const partial = state !== "complete";
  const counted = (count: number): { count: number; total: string } => ({
    count,
    total: format.number(count),
  });

  let tone: Tone = "NORMAL";
  if (changed > 0 || unknown > 0 || partial) tone = "UNKNOWN";
  if (nowReady > 0) tone = "FAILED";

  let title = t("compare.changed", counted(changed));
  if (changed === 0) title = t(unknown > 0 ? "compare.noneKnown" : "compare.none");
  if (unknown === done) title = t("compare.noneComparable");

  return (
    <div className="verdict card" data-tone={tone}>
      <div className="verdict-text" role="status" aria-busy={state === "running"}>
        <h2>
          <Icon name={tone === "NORMAL" ? "check" : "warning"} />
          {partial ? t("compare.soFar", { title }) : title}
        </h2>
        {nowReady > 0 && (
          <p>
            <strong>{t("compare.nowReady", counted(nowReady))}</strong>
          </p>
        )}
        {(state === "stopped" || state === "failed") && (
          <p>
            <strong>
              {t(`compare.partial.${state}`, {
                done: format.number(done),
                total: format.number(total ?? done),
              })}
            </strong>
          </p>
        )}
        <p>
          {t("compare.examined", counted(done))} ·{" "}
          {t("compare.identical", { total: format.number(unchanged) })}
          {unknown > 0 && <> · {t("compare.unknown", counted(unknown))}</>}
        </p>
      </div>
    </div>
  );
}
