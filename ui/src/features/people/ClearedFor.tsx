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
  const yes = (text: string): ReactElement => (
    <Status tone="NORMAL" icon="check">
      {text}
    </Status>
  );
  if (mayNot.length === 0) return yes(t("people.cleared.all"));
  if (may.length <= mayNot.length) return yes(t("people.cleared.only", { work: may.join(", ") }));
  return (
    <div>
      <div>
        <Status tone="NORMAL" icon="dash">
          {t("people.cleared.not", { work: mayNot.join(", ") })}
        </Status>
      </div>
      {yes(t("people.cleared.others"))}
    </div>
  );
}
