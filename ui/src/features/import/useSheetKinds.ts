import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { useDescription } from "@/session/description";

/** What a spreadsheet can hold, in the order to import it: the people first. */
export function useSheetKinds(): RecordKind[] {
  const { t } = useTranslation();
  const { kinds } = useDescription();
  const people = kinds.filter(({ name }) => name === "employee");
  return [
    ...people.map((kind) => ({ ...kind, title: t("people.title") })),
    ...kinds.filter(({ plain }) => plain),
    ...kinds.filter(({ name }) => name === "area"),
  ];
}

/** A past import may be of a kind that the bundle no longer has. */
export function titleOf(kinds: RecordKind[], plural: string): string {
  return kinds.find((kind) => kind.plural === plural)?.title ?? plural;
}
