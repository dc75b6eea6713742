import type { Change, Comparison, Comparisons, Tone } from "@/backend";
import type { IconName } from "@/components/Icon";

export type Group = Exclude<Change, "NONE">;

/** In display order. A permit that would now be released is the dangerous case, so it is first. */
export const LOOKS: Record<Group, { tone: Tone; icon: IconName }> = {
  NOW_READY: { tone: "FAILED", icon: "warning" },
  NOW_BLOCKED: { tone: "CONFLICT", icon: "cross" },
  OUTCOME: { tone: "CONFLICT", icon: "diamond" },
  TERMS: { tone: "NORMAL", icon: "info" },
  FINDINGS: { tone: "NORMAL", icon: "info" },
  CANNOT_COMPARE: { tone: "UNKNOWN", icon: "question" },
};

export const GROUPS = Object.keys(LOOKS) as Group[];

/** Enough of a side's differing findings to say why, since a run may keep 100,000 rows. */
const FINDINGS_KEPT = 1;

export interface Row extends Comparison {
  /** How many findings differ. */
  differing: number;
}

export interface Tally {
  done: number;
  /** Null until the first page. */
  total: number | null;
  /** Decisions that differ. */
  changed: number;
  unchanged: number;
  keptRules: string[];
  rows: Partial<Record<Group, Row[]>>;
}

export const NOTHING_YET: Tally = {
  done: 0,
  total: null,
  changed: 0,
  unchanged: 0,
  keptRules: [],
  rows: {},
};

export function withPage(tally: Tally, page: Comparisons): Tally {
  const rows = { ...tally.rows };
  for (const group of GROUPS) {
    const more = page.rows.filter(({ change }) => change === group).map(trimmed);
    if (more.length > 0) rows[group] = (rows[group] ?? []).concat(more);
  }
  return {
    rows,
    keptRules: [...new Set([tally, ...page.rows].flatMap(({ keptRules }) => keptRules))].sort(),
    done: tally.done + page.rows.length,
    total: page.total ?? tally.total,
    changed: tally.changed + page.rows.filter(({ changed }) => changed).length,
    unchanged: tally.unchanged + page.rows.filter(({ change }) => change === "NONE").length,
  };
}

export function countOf(tally: Tally, group: Group): number {
  return tally.rows[group]?.length ?? 0;
}

export function trimmed(row: Comparison): Row {
  const { before, after } = row;
  const all = [...before.findings, ...after.findings];
  return {
    ...row,
    differing: new Set(all.map(({ rule, subject }) => `${rule}/${subject}`)).size,
    before: { ...before, findings: before.findings.slice(0, FINDINGS_KEPT) },
    after: { ...after, findings: after.findings.slice(0, FINDINGS_KEPT) },
  };
}
