import type { KeyboardEvent, ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ReplayStep } from "@/backend";
import { Icon } from "@/components/Icon";

import { milestoneFrom } from "./steps";

export interface Position {
  steps: ReplayStep[];
  step: number;
  onStep: (step: number) => void;
}

export function Scrubber({ steps, step, onStep }: Position): ReactElement {
  const { t } = useTranslation();
  const total = steps.length;
  const place = t("replay.place", { step, total });
  const moves = [
    { name: "previousMilestone", icon: "first", to: milestoneFrom(steps, step, -1) },
    { name: "previous", icon: "previous", to: Math.max(1, step - 1) },
    { name: "next", icon: "chevron", to: Math.min(total, step + 1) },
    { name: "nextMilestone", icon: "last", to: milestoneFrom(steps, step, 1) },
  ] as const;

  function jump(event: KeyboardEvent): void {
    if (event.key !== "PageUp" && event.key !== "PageDown") return;
    event.preventDefault();
    onStep(milestoneFrom(steps, step, event.key === "PageUp" ? -1 : 1));
  }

  return (
    <div className="scrubber" onKeyDown={jump}>
      {moves.map(({ name, icon, to }) => (
        // A disabled button would drop the focus at either end.
        <button
          key={name}
          type="button"
          className="button"
          title={t(`replay.${name}`)}
          aria-label={t(`replay.${name}`)}
          aria-disabled={to === step}
          onClick={() => onStep(to)}
        >
          <Icon name={icon} />
        </button>
      ))}
      <div className="scrubber-track">
        <input
          type="range"
          min={1}
          max={total}
          value={step}
          title={t("replay.keys")}
          aria-label={t("replay.slider")}
          aria-valuetext={`${place}: ${steps[step - 1]?.message ?? ""}`}
          onChange={({ target }) => onStep(target.valueAsNumber)}
        />
        <div className="scrubber-marks">
          {steps
            .filter(({ milestone }) => milestone)
            .map((mark) => (
              <span
                key={mark.step}
                style={{ left: `${((mark.step - 1) / Math.max(1, total - 1)) * 100}%` }}
              />
            ))}
        </div>
      </div>
      <span className="scrubber-place">{place}</span>
    </div>
  );
}
