import type { ComparedFinding, FindingView } from "@/backend";

type Finding = FindingView | ComparedFinding;

/** The rule of a finding that says only whether someone is cleared, as in the API's lists. */
const VEIL = "person.cleared";
const UNSAID = { rule: VEIL, title: "", message: "", evidenceIds: [] };
const UNFOUNDED = { law: null, siteRule: false, mend: null };

export function isVeil({ rule }: Pick<Finding, "rule">): boolean {
  return rule === VEIL;
}

function keyOf({ subject, inference }: Finding): string {
  return `${subject}/${String(inference)}`;
}

/**
 * Puts one veil in place of all of a person's health findings, since even their number can tell.
 * Findings come worst first, so it has the worst verdict.
 */
export function veiled<Each extends Finding>(findings: Each[]): Each[] {
  const seen = new Set<string>();
  return findings.flatMap((finding) => {
    if (!finding.health) return finding;
    if (seen.has(keyOf(finding))) return [];
    seen.add(keyOf(finding));
    return { ...finding, ...UNSAID, ...UNFOUNDED };
  });
}

/** What opening a finding shows: those that a veil stands for, or else itself. */
export function behind<Each extends Finding>(finding: Each, all: Each[]): Each[] {
  if (!isVeil(finding)) return [finding];
  return all.filter((each) => each.health && keyOf(each) === keyOf(finding));
}
