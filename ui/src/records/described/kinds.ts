import type { Choice, Field, Owner, RecordKind, WorkLists } from "@/backend";
import { useDescription } from "@/session/description";

const OWNER_FIELDS = {
  permit: "permitId",
  person: "employeeId",
  asset: "assetId",
  plant: "id",
} as const;

type KnownKind = "workPermit" | "employee" | "riskAnalysis" | "gasTest" | "training" | "area";

/** The fields of a kind that Aval knows by name. None if the bundle lacks it. */
export function useFields(name: KnownKind): Field[] {
  return useDescription().kinds.find((kind) => kind.name === name)?.fields ?? [];
}

export function useWorks(): Choice[] {
  return named(useFields("workPermit"), "work")?.choices ?? [];
}

/** The first is the one that a new member of the crew gets. */
export function useRoles(): Choice[] {
  return named(named(useFields("workPermit"), "crew")?.fields, "role")?.choices ?? [];
}

/** Which of the bundle's lists these kinds of work are on. It only lets a form say so sooner. */
export function useNeeds(
  work: string[] = [],
): (list: Exclude<keyof WorkLists, "includes">) => boolean {
  const lists = useDescription().work;
  return (list) => work.some((kind) => lists[list].includes(kind));
}

/** The kinds that Aval has no steps of its own for. */
export function usePlainKinds(...owners: Owner[]): RecordKind[] {
  return useDescription().kinds.filter(({ plain, of }) => plain && owners.some((it) => it === of));
}

/** The kind of the plant's that a field holds the tags of. */
export function useThingKind(field: Field | undefined): RecordKind | undefined {
  return usePlainKinds("plant").find(({ plural }) => plural === field?.refers);
}

/** The field that makes a kind a checklist. */
export function answersField({ fields }: RecordKind): Field | undefined {
  return fields.find(({ holds }) => holds === "answers");
}

export function named<Item extends { name: string }>(
  items: Item[] | undefined,
  name: string,
): Item | undefined {
  return items?.find((item) => item.name === name);
}

/** Those that a person fills in, other than the ones given. */
export function askedFields(fields: Field[], except: readonly string[] = []): Field[] {
  return fields.filter(({ name, kept }) => !kept && name !== "id" && !except.includes(name));
}

export function ownerField({ of }: RecordKind): string {
  return of === null ? "id" : OWNER_FIELDS[of];
}

/** A value that is not among the choices is shown as it is. */
export function labelOf(choices: Choice[], value: string): string {
  return choices.find((choice) => choice.value === value)?.label ?? value;
}

/** Adds the values that are missing, so that a form neither hides nor drops them. */
export function including(choices: Choice[], ...values: string[]): Choice[] {
  const all = new Set([...choices.map(({ value }) => value), ...values]);
  return [...all].map((value) => ({ value, label: labelOf(choices, value) }));
}

/** A label as it reads inside a sentence. An acronym keeps its capitals. */
export function inSentence(label: string): string {
  return label.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());
}

/** For a value that no bundle describes, so that it is asked for like those that one does. */
export function newField(field: Pick<Field, "name" | "label" | "holds"> & Partial<Field>): Field {
  return {
    hint: null,
    list: false,
    required: false,
    kept: false,
    default: null,
    unit: null,
    min: null,
    max: null,
    past: false,
    notBefore: null,
    onlyIf: null,
    refers: null,
    stamp: null,
    supplied: false,
    atHandBack: false,
    copied: true,
    sublist: null,
    sublistTitle: null,
    choices: [],
    adverse: [],
    asked: [],
    gas: null,
    fields: [],
    sensitivity: "INTERNAL",
    ...field,
  };
}
