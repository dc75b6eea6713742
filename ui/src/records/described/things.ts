import type { RecordKind } from "@/backend";
import { fold } from "@/components/fold";
import { useAnswer } from "@/session/useAnswer";

import { textOf, type Values } from "./values";

/** As the register compares tags: TQ-12 and tq12 are one. It only lets a form say so sooner. */
export function sameTag(one: string, other: string): boolean {
  const bare = (tag: string): string => (fold(tag).match(/\p{L}|\d+/gu) ?? []).join(" ");
  return bare(one) === bare(other);
}

export function tagOf(thing: Values): string {
  return textOf(thing.id) ?? "";
}

/** The records of those tags that are on file. Undefined until they have been read. */
export function useTagged(kind: RecordKind | undefined, tags: string[]): Values[] | undefined {
  const asks = kind !== undefined && tags.length > 0;
  const query = useAnswer({ type: "things", kind: kind?.plural ?? "", tags }, { enabled: asks });
  return asks ? query.data?.rows : [];
}
