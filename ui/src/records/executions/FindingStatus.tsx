import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { FindingView } from "@/backend";
import { Status, VERDICT_LOOKS, VerdictStatus } from "@/components/Status";

import { isVeil } from "./veil";

/** An inference is always labelled as one, and never gets the word or the tick of a pass. */
export function FindingStatus({
  finding,
}: {
  finding: Pick<FindingView, "rule" | "verdict" | "inference">;
}): ReactElement {
  const { t } = useTranslation();
  const { verdict, inference } = finding;
  if (isVeil(finding) && !inference) {
    return <Status {...VERDICT_LOOKS[verdict]}>{t(`checks.private.${verdict}`)}</Status>;
  }
  if (!inference) return <VerdictStatus verdict={verdict} />;
  return (
    <Status {...VERDICT_LOOKS[verdict === "PASS" ? "UNKNOWN" : verdict]}>
      {t(`checks.inference.${verdict}`)}
    </Status>
  );
}
