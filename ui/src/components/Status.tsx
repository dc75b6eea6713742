import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Tone, Verdict } from "@/backend";

import { Icon, type IconName } from "./Icon";

export const TONE_ICONS: Record<Tone, IconName | null> = {
  NORMAL: null,
  DONE: "check",
  CONFLICT: "diamond",
  UNKNOWN: "question",
  FAILED: "cross",
};

export const VERDICT_LOOKS: Record<Verdict, { tone: Tone; icon: IconName }> = {
  PASS: { tone: "NORMAL", icon: "check" },
  FAIL: { tone: "FAILED", icon: "cross" },
  UNKNOWN: { tone: "UNKNOWN", icon: "question" },
};

interface Props {
  tone: Tone;
  icon?: IconName;
  children: ReactNode;
}

/** A colour, a shape and words together: none of them has to carry the meaning alone. */
export function Status({ tone, icon, children }: Props): ReactElement {
  const shape = icon ?? TONE_ICONS[tone];
  return (
    <span className="status" data-tone={tone}>
      {shape !== null && <Icon name={shape} />}
      <span>{children}</span>
    </span>
  );
}

export function VerdictStatus({ verdict }: { verdict: Verdict }): ReactElement {
  const { t } = useTranslation();
  return <Status {...VERDICT_LOOKS[verdict]}>{t(`common.verdict.${verdict}`)}</Status>;
}
