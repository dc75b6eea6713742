import type { CrewRole, Member, Permit, Work } from "@/backend";

export const WORKS: readonly Work[] = [
  "GENERAL",
  "HEIGHT",
  "CONFINED_SPACE",
  "HOT_WORK",
  "ELECTRICAL",
  "LINE_BREAK",
  "FLAMMABLES",
  "LIFTING",
  "RETURN_TO_SERVICE",
];
const TESTED: readonly Work[] = ["CONFINED_SPACE", "HOT_WORK", "LINE_BREAK", "FLAMMABLES"];
export const ROLES: readonly CrewRole[] = ["WORKER", "SUPERVISOR", "ATTENDANT", "FIRE_WATCH"];
export const LISTS = ["assetIds", "isolationPoints", "gasPoints"] as const;
export const USUAL_HOURS = 8;

/** The rules decide; this only lets a form say so sooner. */
export function needsGasTests(work: Work[]): boolean {
  return work.some((kind) => TESTED.includes(kind));
}

export function fromNow(nowMs: number): Pick<Permit, "startsAt" | "endsAt"> {
  const start = nowMs - (nowMs % 60_000);
  return {
    startsAt: new Date(start).toISOString(),
    endsAt: new Date(start + USUAL_HOURS * 3_600_000).toISOString(),
  };
}

/** The job and its people, with nothing of when it ran or what became of it. */
export function copyOf(permit: Permit): Permit {
  const {
    title,
    description,
    work,
    areaId,
    assetIds,
    isolationPoints,
    gasPoints,
    requestedBy,
    crew,
  } = permit;
  return {
    title,
    description,
    work,
    areaId,
    assetIds,
    isolationPoints,
    gasPoints,
    requestedBy,
    crew,
  };
}

/** Without the blanks that typing leaves. */
export function tidied(permit: Permit): Permit {
  const tidy = { ...permit, title: text(permit.title), description: text(permit.description) };
  for (const list of LISTS) {
    tidy[list] = [...new Set((permit[list] ?? []).flatMap((line) => text(line) ?? []))];
  }
  return tidy;
}

function text(typed: string | undefined): string | undefined {
  const trimmed = typed?.trim();
  return trimmed === "" ? undefined : trimmed;
}

/** Each person once, in order, with their roles. */
export function byPerson(crew: Member[]): [id: string, roles: CrewRole[]][] {
  const people = new Map<string, CrewRole[]>();
  for (const { employeeId = "", role } of crew) {
    people.set(employeeId, [...(people.get(employeeId) ?? []), ...(role ? [role] : [])]);
  }
  return [...people];
}

/** Someone left with no role stays listed, so that their row does not vanish while it is edited. */
export function withRoles(crew: Member[], id: string, roles: CrewRole[]): Member[] {
  const people = new Map(byPerson(crew)).set(id, roles);
  return [...people].flatMap(([employeeId, held]): Member[] =>
    held.length === 0 ? [{ employeeId }] : held.map((role) => ({ employeeId, role })),
  );
}
