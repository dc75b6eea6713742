import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Measures } from "@/backend";
import { useFormat } from "@/time/useFormat";

type Unit = "percent" | "duration" | "money" | "mean";

/** `worked` is the tasks for which the agent was not disabled. */
type Figures = Measures & { worked: number };

/** Each measure is a ratio: numerator, denominator and unit. */
const GROUPS = {
  work: [
    ["disabled", "tasks", "percent"],
    ["succeeded", "worked", "percent"],
    ["shortOfData", "worked", "percent"],
    ["failed", "worked", "percent"],
    ["timedOut", "worked", "percent"],
    ["fallbacks", "tasks", "percent"],
    ["conflicts", "worked", "percent"],
    ["handoffs", "tasks", "count"],
  ],
  quality: [
    ["wellEvidenced", "findings", "percent"],
    ["disputed", "findings", "percent"],
    ["badReferences", "worked", "percent"],
    ["corrected", "worked", "percent"],
  ],
  perTask: [
    ["latencyMs", "timed", "duration"],
    ["calls", "worked", "mean"],
    ["llmCalls", "worked", "mean"],
    ["inputTokens", "worked", "mean"],
    ["outputTokens", "worked", "mean"],
    ["costMicros", "worked", "money"],
  ],
} as const satisfies Record<string, [keyof Measures, keyof Figures, Unit | "count"][]>;

export function MeasureTables(props: { measures: Measures }): ReactElement {
  const measures = { ...props.measures, worked: props.measures.tasks - props.measures.disabled };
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
                    {unit === "count" ? (
                      format.number(measures[part])
                    ) : (
                      <Ratio part={measures[part]} whole={measures[whole]} as={unit} />
                    )}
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
