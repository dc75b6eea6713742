import type { Field, Member, Permit } from "@/backend";

import { askedFields } from "../described/kinds";
import { tidied } from "../described/values";

export const POINTS = ["isolationPoints", "gasPoints"] as const;
export const LISTS = ["assetIds", ...POINTS] as const;
export const USUAL_HOURS = 8;

const OF_ONE_RUN = ["version", "status", "startsAt", "endsAt"];
const OF_EVERY_JOB = ["title", "description", "work", "areaId", "requestedBy", "crew", ...LISTS];

/** Those of a permit's fields that only its bundle knows. */
export function ownFields(fields: Field[]): Field[] {
  return askedFields(fields, [...OF_ONE_RUN, ...OF_EVERY_JOB]);
}

export function fromNow(nowMs: number): Pick<Permit, "startsAt" | "endsAt"> {
  const start = nowMs - (nowMs % 60_000);
  return {
    startsAt: new Date(start).toISOString(),
    endsAt: new Date(start + USUAL_HOURS * 3_600_000).toISOString(),
  };
}

/** The end moves with the start, so that a permit put off until tomorrow is as long as it was. */
export function startingAt(permit: Permit, startsAt: string | undefined): Permit {
  const shift = Date.parse(startsAt ?? "") - Date.parse(permit.startsAt ?? "");
  const end = new Date(Date.parse(permit.endsAt ?? "") + shift);
  const follows = permit.started !== true && !Number.isNaN(end.getTime());
  return follows ? { startsAt, endsAt: end.toISOString() } : { startsAt };
}

/** The job and its people, with nothing of when it ran or what became of it. */
export function copyOf(permit: Permit, fields: Field[]): Permit {
  return tidied(
    askedFields(fields, OF_ONE_RUN).filter(({ copied }) => copied),
    permit,
  );
}

/** Each person once, in order, with their roles. */
export function byPerson(crew: Member[]): [id: string, roles: string[]][] {
  const people = new Map<string, string[]>();
  for (const { employeeId = "", role } of crew) {
    people.set(employeeId, [...(people.get(employeeId) ?? []), ...(role ? [role] : [])]);
  }
  return [...people];
}

/** Someone left with no role stays listed, so that their row does not vanish while it is edited. */
export function withRoles(crew: Member[], id: string, roles: string[]): Member[] {
  const people = new Map(byPerson(crew)).set(id, roles);
  return [...people].flatMap(([employeeId, held]): Member[] =>
    held.length === 0 ? [{ employeeId }] : held.map((role) => ({ employeeId, role })),
  );
}
