import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { useDescription } from "@/session/description";

/** What a spreadsheet can hold, in the order to import it: the people, then the areas that the plant stands in. */
export function useSheetKinds(): RecordKind[] {
  const { t } = useTranslation();
  const { kinds } = useDescription();
  // What Aval stamps with a time and a name is recorded on the spot.
  const plain = kinds.filter(
    (kind) => kind.plain && kind.fields.every(({ stamp }) => stamp === null),
  );
  const people = kinds.filter(({ name }) => name === "employee");
  return [
    ...people.map((kind) => ({ ...kind, title: t("people.title") })),
    ...plain.filter(({ of }) => of !== "plant"),
    ...kinds.filter(({ name }) => name === "area"),
    ...plain.filter(({ of }) => of === "plant").flatMap(withSublists),
  ];
}

function withSublists(kind: RecordKind): RecordKind[] {
  const sublists = kind.fields.flatMap((flag) => {
    if (flag.sublist === null) return [];
    const fields = kind.fields.filter((field) => field !== flag);
    return { ...kind, fields, plural: flag.sublist, title: flag.sublistTitle ?? flag.label };
  });
  return [{ ...kind, fields: kind.fields.filter(({ onlyIf }) => onlyIf === null) }, ...sublists];
}

/** A past import may be of a kind that the bundle no longer has. */
export function titleOf(kinds: RecordKind[], plural: string): string {
  return kinds.find((kind) => kind.plural === plural)?.title ?? plural;
}
