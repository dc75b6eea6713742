import type { ReactElement, ReactNode } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";

interface Props extends Omit<ButtonProps, "className" | "children"> {
  variant?: "plain" | "primary" | "danger" | "link";
  children: ReactNode;
}

export function Button({ variant = "plain", children, ...props }: Props): ReactElement {
  return (
    <AriaButton {...props} className="button" data-variant={variant}>
      {props.isPending === true && <span className="spinner" aria-hidden="true" />}
      {children}
    </AriaButton>
  );
}
