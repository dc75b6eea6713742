import type { ReactElement, ReactNode } from "react";

import type { Tone } from "@/backend";

import { Icon, type IconName } from "./Icon";

interface Props {
  tone: Tone;
  icon?: IconName;
  /** `alert` if it appears by itself and should be read out. */
  role?: "alert" | "status";
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, icon, role, action, children }: Props): ReactElement {
  return (
    <div className="notice" data-tone={tone} role={role}>
      <Icon name={icon ?? (tone === "NORMAL" ? "info" : "warning")} />
      <div className="notice-text">{children}</div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null }): ReactElement | null {
  if (error === null) return null;
  return (
    <Notice tone="FAILED" role="alert">
      {error.message}
    </Notice>
  );
}
