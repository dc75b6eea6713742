import { type ReactElement, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ReplayStep } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { VirtualList } from "@/components/VirtualList";

import type { Position } from "./Scrubber";

const keyOf = ({ step }: ReplayStep): string => String(step);

export function StepList({ steps, step, onStep }: Position): ReactElement {
  const { t } = useTranslation();
  const [brief, setBrief] = useState(false);
  const shown = useMemo(() => steps.filter(({ milestone }) => milestone || !brief), [steps, brief]);
  return (
    <div className="steps">
      <Checkbox checked={brief} onChange={setBrief}>
        {t("replay.milestonesOnly")}
      </Checkbox>
      <VirtualList
        key={String(brief)}
        label={t("replay.steps")}
        items={shown}
        keyOf={keyOf}
        rowHeightPx={44}
        reveal={shown.findLastIndex((each) => each.step <= step)}
      >
        {(each) => (
          <button
            type="button"
            title={each.message}
            aria-current={each.step === step ? "step" : undefined}
            data-milestone={each.milestone || undefined}
            data-later={each.step > step || undefined}
            onClick={() => onStep(each.step)}
          >
            <span className="soft">{each.step}</span>
            <span>{each.message}</span>
          </button>
        )}
      </VirtualList>
    </div>
  );
}
