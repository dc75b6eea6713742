import type { EvidenceView, ExecutionView, FindingView } from "@/backend";
import { evidenceWithIds } from "@/records/executions/finding";
import { behind, veiled } from "@/records/executions/veil";

/** What the evidence panel shows. It holds an id, so that it outlives an update. */
export interface Selection {
  kind: "finding" | "task" | "call" | "fanOut";
  id: string;
}

export interface Selecting {
  selection: Selection | null;
  onSelect: (selection: Selection) => void;
}

/** The same rule about the same subject keeps its id from one check to the next. */
export function findingId({ rule, subject, inference, taskId }: FindingView): string {
  return inference ? `${rule}/${subject}/${taskId}` : `${rule}/${subject}`;
}

/** The finding that is open, or all those of a veil. */
export function selectedFindings(view: ExecutionView, selection: Selection | null): FindingView[] {
  if (selection?.kind !== "finding") return [];
  const picked = veiled(view.findings).find((finding) => findingId(finding) === selection.id);
  return picked === undefined ? [] : behind(picked, view.findings);
}

/**
 * Until the person picks something, the worst finding is open, unless the answer is a list. One
 * about health never opens by itself.
 */
export function firstProblem(view: ExecutionView): Selection | null {
  const people = view.answer?.rows.length ?? 0;
  if (people > 1) return null;
  const finding = view.findings.find(
    ({ verdict, health }) => !health && (people === 1 || verdict !== "PASS"),
  );
  return finding === undefined ? null : { kind: "finding", id: findingId(finding) };
}

/**
 * What a finding rests on, the most particular first: the certificate before the permit, which
 * nearly every finding cites. Between equals, the read that came later.
 */
export function evidenceOf(
  view: Pick<ExecutionView, "evidence" | "findings">,
  finding: FindingView,
): EvidenceView[] {
  const citations = ({ evidenceId }: EvidenceView): number =>
    view.findings.filter(({ evidenceIds }) => evidenceIds.includes(evidenceId)).length;
  return evidenceWithIds(view, finding.evidenceIds)
    .reverse()
    .sort((a, b) => citations(a) - citations(b));
}
