import type { Isolation, Permit, PermitFile } from "@/backend";

export type Act = "APPLIED" | "VERIFIED" | "REMOVED" | "found";

export function isOver({ status }: Permit): boolean {
  return status === "CLOSED" || status === "CANCELLED";
}

/** What may be done to an isolation. While the permit needs it, a removal can only be reported. */
export function acts(
  { point, state }: Isolation,
  { permit, may }: Pick<PermitFile, "permit" | "may">,
): Act[] {
  const inPlace = state === "APPLIED" || state === "VERIFIED";
  const relied =
    !isOver(permit) &&
    (permit.isolationPoints ?? []).some((own) => own.toUpperCase() === point?.toUpperCase());
  const all: Act[] = [];
  if (relied && !inPlace) all.push("APPLIED");
  if (relied && state === "APPLIED") all.push("VERIFIED");
  if (inPlace) all.push(relied ? "found" : "REMOVED");
  return all.filter((act) =>
    may.includes(act === "found" ? "isolation.reportRemoved" : "isolation.save"),
  );
}
