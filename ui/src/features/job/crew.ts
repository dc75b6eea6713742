import type { AtWork, JobView } from "@/backend";
import { sameNumber } from "@/records/accounts/rules";
import { useSession } from "@/session/SessionProvider";

export type Person = Pick<AtWork, "employeeId" | "name">;

export function nameOf({ employeeId, name }: Person): string {
  return name ?? employeeId;
}

export function asOption(person: Person): { value: string; label: string } {
  return { value: person.employeeId, label: nameOf(person) };
}

/** It has been released, and has not been handed back. */
export function isWorkedUnder({ permit: { status } }: JobView): boolean {
  return status === "RELEASED" || status === "ACCEPTED" || status === "SUSPENDED";
}

/** Someone on the crew acts only in their own name. An officer records it for anyone. */
export function useActsFor(): (person: Person) => boolean {
  const { seesOwn, account } = useSession();
  return ({ employeeId }) => !seesOwn || sameNumber(employeeId, account.employeeId ?? "");
}
