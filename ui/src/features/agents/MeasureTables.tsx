import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Measures } from "@/backend";
import { useFormat } from "@/time/useFormat";

type Unit = "percent" | "duration" | "money" | "mean";

/** Each measure is a ratio: numerator, denominator and unit. */
const GROUPS = {
  work: [
    ["succeeded", "tasks", "percent"],
    ["failed", "tasks", "percent"],
    ["timedOut", "tasks", "percent"],
    ["handoffs", "tasks", "percent"],
    ["fallbacks", "tasks", "percent"],
    ["conflicts", "tasks", "percent"],
  ],
  quality: [
    ["wellEvidenced", "findings", "percent"],
    ["disputed", "findings", "percent"],
    ["badReferences", "tasks", "percent"],
    ["corrected", "tasks", "percent"],
  ],
  perTask: [
    ["latencyMs", "tasks", "duration"],
    ["calls", "tasks", "mean"],
    ["llmCalls", "tasks", "mean"],
    ["inputTokens", "tasks", "mean"],
    ["outputTokens", "tasks", "mean"],
    ["costMicros", "tasks", "money"],
  ],
} as const satisfies Record<string, [keyof Measures, keyof Measures, Unit][]>;

export function MeasureTables({ measures }: { measures: Measures }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <div className="sections">
      {(["work", "quality", "perTask"] as const).map((group) => (
        <section key={group}>
          <h3 className="eyebrow">{t(`agents.measures.${group}`)}</h3>
          <table className="table measures" aria-label={t(`agents.measures.${group}`)}>
            <tbody>
              {GROUPS[group].map(([part, whole, unit]) => (
                <tr key={part}>
                  <th scope="row">{t(`agents.measures.${part}`)}</th>
                  <td className="figure soft small">
                    {unit === "percent" &&
                      measures[whole] > 0 &&
                      t("common.outOf", {
                        part: format.number(measures[part]),
                        whole: format.number(measures[whole]),
                      })}
                  </td>
                  <td className="figure">
                    <Ratio part={measures[part]} whole={measures[whole]} as={unit} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ))}
      <p className="soft small">{t("agents.measures.grantNothing")}</p>
    </div>
  );
}

/** Says "no data" for a zero denominator, where 0% or 100% would mislead. */
export function Ratio({
  part,
  whole,
  as,
}: {
  part: number;
  whole: number;
  as: Unit;
}): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  if (whole === 0) return <span className="soft">{t("agents.noData")}</span>;
  return <>{format[as](part / whole)}</>;
}
