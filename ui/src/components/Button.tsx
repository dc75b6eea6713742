import type { MouseEvent, ReactElement, ReactNode } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";

import { useOneAct } from "./useOneAct";

interface Props extends Omit<ButtonProps, "className" | "children"> {
  variant?: "plain" | "primary" | "danger" | "link" | "choice";
  /** For a stepper or a toggle, where every quick click is meant. */
  repeats?: boolean;
  children: ReactNode;
}

/** It would act again, or land on whatever button has taken the first one's place. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * While pending it keeps the focus and does nothing. React Aria's own pending state is not used:
 * it announces the button by id, and most of ours are gone by the time their work is done.
 */
export function Button({
  variant = "plain",
  isPending = false,
  repeats = false,
  onPress,
  children,
  ...props
}: Props): ReactElement {
  const oneAct = useOneAct();
  const acting: ButtonProps = repeats
    ? { onPress }
    : { onPress: (event) => oneAct(() => onPress?.(event)), onClickCapture: dropSecondClick };
  const inert = { type: "button", onPress: undefined, "aria-disabled": true } as const;
  return (
    <AriaButton
      {...props}
      {...acting}
      {...(isPending ? inert : {})}
      className="button"
      data-variant={variant}
    >
      {isPending && variant !== "choice" && <span className="spinner" aria-hidden="true" />}
      {children}
    </AriaButton>
  );
}
