import type { ReactElement, ReactNode } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";

interface Props extends Omit<ButtonProps, "className" | "children"> {
  variant?: "plain" | "primary" | "danger" | "link" | "choice";
  children: ReactNode;
}

/**
 * While pending it keeps the focus and does nothing. React Aria's own pending state is not used:
 * it announces the button by id, and most of ours are gone by the time their work is done.
 */
export function Button({
  variant = "plain",
  isPending = false,
  children,
  ...props
}: Props): ReactElement {
  const inert = { type: "button", onPress: undefined, "aria-disabled": true } as const;
  return (
    <AriaButton {...props} {...(isPending ? inert : {})} className="button" data-variant={variant}>
      {isPending && variant !== "choice" && <span className="spinner" aria-hidden="true" />}
      {children}
    </AriaButton>
  );
}
