import type { Member, PermitFile } from "@/backend";
import { byPerson, LISTS, withRoles } from "@/records/permits/draft";

/** The new member takes the roles of the one who leaves, beside any of their own. */
export function swapped(crew: Member[], leaving: string, coming: string): Member[] {
  const roles = new Map(byPerson(crew));
  const taken = new Set([...(roles.get(coming) ?? []), ...(roles.get(leaving) ?? [])]);
  const staying = crew.filter(({ employeeId }) => employeeId !== leaving);
  return withRoles(staying, coming, [...taken]);
}

/**
 * A pre-check fills in missing fields that a real check would block on, so they are looked for
 * here.
 */
export function isWhole({ permit, sourceProblems }: PermitFile): boolean {
  const needed = ["work", "endsAt", ...LISTS] as const;
  return sourceProblems.length === 0 && needed.every((field) => permit[field] !== undefined);
}
