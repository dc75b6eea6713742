import type { EvidenceView, ExecutionView, FindingView } from "@/backend";

/** What the evidence panel shows. It holds an id, so that it outlives an update. */
export interface Selection {
  kind: "finding" | "task" | "call";
  id: string;
}

export interface Selecting {
  selection: Selection | null;
  onSelect: (selection: Selection) => void;
}

/** The same rule about the same subject keeps its id from one check to the next. */
export function findingId({ rule, subject }: FindingView): string {
  return `${rule}/${subject}`;
}

export function selectedFinding(
  view: ExecutionView,
  selection: Selection | null,
): FindingView | undefined {
  if (selection?.kind !== "finding") return undefined;
  return view.findings.find((finding) => findingId(finding) === selection.id);
}

/** Until the person picks something, the worst finding is open. */
export function firstProblem(view: ExecutionView): Selection | null {
  const finding = view.findings.find(({ verdict }) => verdict !== "PASS");
  return finding === undefined ? null : { kind: "finding", id: findingId(finding) };
}

export function evidenceWithIds(view: ExecutionView, ids: string[]): EvidenceView[] {
  return ids.flatMap((id) => view.evidence.find(({ evidenceId }) => evidenceId === id) ?? []);
}
