import type { Member, PermitFile } from "@/backend";
import { byPerson, LISTS, withRoles } from "@/records/permits/draft";

/** Who comes in takes the roles of who leaves, beside any of their own. */
export function swapped(crew: Member[], leaving: string, coming: string): Member[] {
  const roles = new Map(byPerson(crew));
  const taken = new Set([...(roles.get(coming) ?? []), ...(roles.get(leaving) ?? [])]);
  const staying = crew.filter(({ employeeId }) => employeeId !== leaving);
  return withRoles(staying, coming, [...taken]);
}

/** Trying a permit fills in what it lacks, where a real check would block on it. */
export function isWhole({ permit, sourceProblems }: PermitFile): boolean {
  const needed = ["work", "endsAt", ...LISTS] as const;
  return sourceProblems.length === 0 && needed.every((field) => permit[field] !== undefined);
}
