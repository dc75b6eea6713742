import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Verdict } from "@/backend";
import { Status } from "@/components/Status";

/** The kinds of work that someone may do today, said in whichever way is shorter. */
export function ClearedFor({
  work,
  cleared,
}: {
  work: string[];
  cleared: Verdict[];
}): ReactElement {
  const { t } = useTranslation();
  const where = (is: (verdict?: Verdict) => boolean): string[] =>
    work.filter((_, index) => is(cleared[index]));
  const [may, mayNot] = [where((it) => it === "PASS"), where((it) => it !== "PASS")];
  if (may.length === 0) {
    const unknown = cleared.includes("UNKNOWN");
    return (
      <Status tone={unknown ? "UNKNOWN" : "FAILED"}>
        {t(unknown ? "people.holding.UNKNOWN" : "people.cleared.none")}
      </Status>
    );
  }
  if (mayNot.length === 0) return <>{t("people.cleared.all")}</>;
  return mayNot.length < may.length ? (
    <>{t("people.cleared.allBut", { work: mayNot.join(", ") })}</>
  ) : (
    <>{may.join(", ")}</>
  );
}
