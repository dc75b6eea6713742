import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Tally, Tone } from "@/backend";
import { Notice } from "@/components/Notice";
import { useFormat } from "@/time/useFormat";

const LESSER = ["nowBlocked", "otherwiseChanged", "cannotCompare"] as const;

/** "No change" is said only if there was something to compare, and all of it could be. */
export function TallyNotice({ tally, label }: { tally: Tally; label?: string }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { compared, nowReady } = tally;
  const counted = (count: number): { count: number; total: string } => ({
    count,
    total: format.number(count),
  });
  const lesser = LESSER.filter((kind) => tally[kind] > 0);
  const parts = [
    t("compare.examined", counted(compared)),
    ...lesser.map((kind) => t(`bundles.tally.${kind}`, counted(tally[kind]))),
  ];

  let tone: Tone = compared === 0 || lesser.length > 0 ? "UNKNOWN" : "NORMAL";
  if (nowReady > 0) tone = "FAILED";
  if (tone === "NORMAL") parts.push(t("compare.none"));

  return (
    <Notice tone={tone} icon={tone === "NORMAL" ? "check" : "warning"}>
      {label !== undefined && <p className="eyebrow">{label}</p>}
      {nowReady > 0 && (
        <p>
          <strong>{t("compare.nowReady", counted(nowReady))}</strong>
        </p>
      )}
      <p>{compared === 0 ? t("compare.nothing") : parts.join(" · ")}</p>
    </Notice>
  );
}
