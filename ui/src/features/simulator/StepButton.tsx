import type { ReactElement, ReactNode } from "react";

interface Props {
  index: number;
  label: string;
  current: boolean;
  onPress: () => void;
  children: ReactNode;
}

export function StepButton({ index, label, current, onPress, children }: Props): ReactElement {
  return (
    <button
      type="button"
      className="scenario-step"
      aria-current={current ? "step" : undefined}
      onClick={onPress}
    >
      <span className="soft">{index + 1}</span>
      <span className="scenario-step-text">
        <span>{label}</span> <span className="small">{children}</span>
      </span>
    </button>
  );
}
