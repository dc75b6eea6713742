import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Comparison, Tally } from "@/backend";
import { Status } from "@/components/Status";
import { ChangeSummary } from "@/records/bundles/ChangeSummary";
import { KeptRules } from "@/records/bundles/KeptRules";
import { GROUPS, LOOKS, trimmed } from "@/records/bundles/tally";
import { useFormat } from "@/time/useFormat";

import { TallyNotice } from "./TallyNotice";

interface Props {
  tally: Tally;
  examples: Comparison[];
}

/** Executions decided again under a bundle. Those that it would newly allow come first. */
export function Decisions({ tally, examples }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const differing =
    tally.nowReady + tally.nowBlocked + tally.otherwiseChanged + tally.cannotCompare;
  const groups = GROUPS.filter((group) => examples.some(({ change }) => change === group));
  return (
    <>
      <TallyNotice tally={tally} />
      <KeptRules rules={tally.keptRules} />
      {groups.map((group) => (
        <div key={group} className="rollout-changes">
          <h3>
            <Status {...LOOKS[group]}>{t(`compare.change.${group}`)}</Status>
          </h3>
          <ul aria-label={t(`compare.change.${group}`)}>
            {examples
              .filter(({ change }) => change === group)
              .map((row) => (
                <li key={row.executionId} className="change-item">
                  <ChangeSummary row={trimmed(row)} />
                </li>
              ))}
          </ul>
        </div>
      ))}
      {examples.length > 0 && examples.length < differing && (
        <p className="soft small">
          {t("bundles.tally.shown", { part: examples.length, whole: format.number(differing) })}
        </p>
      )}
    </>
  );
}
