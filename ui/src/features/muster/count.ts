import type { Muster, MusterJob } from "@/backend";

export type Count = { kind: "nobody" | "unknown" } | { kind: "exactly" | "atLeast"; count: number };

/** It is `nobody` only when the muster is current and whole, and every space has been counted. */
export function countInside(muster: Muster | undefined, isCurrent: boolean): Count {
  if (muster === undefined || !isCurrent) return { kind: "unknown" };
  const count = muster.jobs.reduce((sum, { inside }) => sum + inside.length, 0);
  const isWhole = muster.problems.length === 0 && !muster.jobs.some(isUncounted);
  if (count === 0) return { kind: isWhole ? "nobody" : "unknown" };
  return { kind: isWhole ? "exactly" : "atLeast", count };
}

export function isUncounted(job: MusterJob): boolean {
  return !job.isCounted;
}

/** The spaces where someone is, or may be. */
export function spacesInUse({ jobs }: Muster): MusterJob[] {
  return jobs.filter((job) => job.inside.length > 0 || isUncounted(job));
}
