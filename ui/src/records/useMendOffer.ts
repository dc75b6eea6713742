import { useTranslation } from "react-i18next";

import type { Mend } from "@/backend";
import { useSession } from "@/session/SessionProvider";

import { answersField, inSentence, named, usePlainKinds } from "./described/kinds";

/** The changes that each hand-made form makes. */
const FORMS = [
  ["permit", "workPermit.save"],
  ["riskAnalysis", "riskAnalysis.save", "riskAnalysis.approve"],
  ["gasTest", "gasTest.record"],
  ["isolation", "isolation.save"],
  ["area", "area.setAlarm", "area.save"],
  ["employee", "employee.save"],
] as const;

/** The words that offer a form. Null if there is none, or this person may make none of its changes. */
export function useMendOffer(mend: Mend | null): string | null {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const kind = named(usePlainKinds("person", "permit", "asset", "plant"), mend?.form ?? "");
  if (kind !== undefined && mayChange.includes(`${kind.name}.save`)) {
    if (answersField(kind) !== undefined) return t("checklist.offer");
    if (kind.of === "plant") return t("fix.open", { what: inSentence(kind.title) });
    return t("records.offer", { what: inSentence(kind.label) });
  }
  const [form, ...changes] = FORMS.find(([name]) => name === mend?.form) ?? [];
  return form && changes.some((change) => mayChange.includes(change)) ? t(`fix.${form}`) : null;
}
