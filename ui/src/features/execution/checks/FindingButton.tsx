import type { ReactElement, ReactNode } from "react";
import { ToggleButton } from "react-aria-components";

import type { FindingView } from "@/backend";
import { VERDICT_LOOKS } from "@/components/Status";

import { findingId, type Selecting } from "../selection";

interface Props extends Selecting {
  finding: FindingView;
  className: string;
  children: ReactNode;
}

/** Anything that stands for a finding: pressing it shows the evidence. */
export function FindingButton(props: Props): ReactElement {
  const { finding, className, selection, onSelect, children } = props;
  const id = findingId(finding);
  return (
    <ToggleButton
      className={`finding-button ${className}`}
      data-tone={VERDICT_LOOKS[finding.verdict].tone}
      isSelected={selection?.kind === "finding" && selection.id === id}
      onChange={() => onSelect({ kind: "finding", id })}
    >
      {children}
    </ToggleButton>
  );
}
