import type { ReactElement, ReactNode } from "react";

import { Button } from "./Button";
import { Icon } from "./Icon";

interface Props {
  title: string;
  previous: string;
  next: string;
  onStep: (by: -1 | 1) => void;
  /** After the title, such as a way back to the present. */
  children?: ReactNode;
}

/** The day or the month on show, and a step to either side of it. */
export function Stepper({ title, previous, next, onStep, children }: Props): ReactElement {
  return (
    <div className="row stepper">
      <Button repeats aria-label={previous} onPress={() => onStep(-1)}>
        <Icon name="previous" />
      </Button>
      <Button repeats aria-label={next} onPress={() => onStep(1)}>
        <Icon name="chevron" />
      </Button>
      <h2 aria-live="polite">{title}</h2>
      {children}
    </div>
  );
}
