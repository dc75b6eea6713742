import { type ReactElement, useId, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Bar, Chart } from "@/backend";
import { Button } from "@/components/Button";
import { useFormat } from "@/time/useFormat";

const UNFOLDED = 8;

interface Props {
  chart: Chart;
  onOpen: (bar: Bar) => void;
}

/** A list of labels and numbers. The bars only repeat the numbers, so screen readers skip them. */
export function BarChart({ chart: { title, summary, bars }, onOpen }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const heading = useId();
  const [unfolded, setUnfolded] = useState(false);
  const most = Math.max(1, ...bars.map(({ count }) => count));
  return (
    <section className="card chart" aria-labelledby={heading}>
      <h3 id={heading}>{title}</h3>
      <p className="soft small">{summary}</p>
      {bars.length === 0 ? (
        <p className="soft chart-empty">{t("figures.none")}</p>
      ) : (
        <ul>
          {(unfolded ? bars : bars.slice(0, UNFOLDED)).map((bar, index) => (
            <li key={index}>
              <button
                type="button"
                className="chart-bar"
                aria-haspopup="dialog"
                disabled={bar.permits.length === 0}
                onClick={() => onOpen(bar)}
              >
                <span className="chart-label">{bar.label}</span>{" "}
                <span className="chart-track" aria-hidden="true">
                  {bar.count > 0 && <span style={{ width: `${(100 * bar.count) / most}%` }} />}
                </span>
                <strong>{format.number(bar.count)}</strong>
              </button>
            </li>
          ))}
        </ul>
      )}
      {bars.length > UNFOLDED && (
        <Button
          repeats
          variant="link"
          aria-expanded={unfolded}
          onPress={() => setUnfolded(!unfolded)}
        >
          {unfolded ? t("figures.fewer") : t("figures.all", { count: bars.length })}
        </Button>
      )}
    </section>
  );
}
