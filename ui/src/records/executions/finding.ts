import type { EvidenceView, ExecutionView, FindingView } from "@/backend";

export function findingTitle({
  title,
  subjectName,
}: Pick<FindingView, "title" | "subjectName">): string {
  return subjectName === null ? title : `${title} · ${subjectName}`;
}

export function evidenceWithIds(
  view: Pick<ExecutionView, "evidence">,
  ids: string[],
): EvidenceView[] {
  return ids.flatMap((id) => view.evidence.find(({ evidenceId }) => evidenceId === id) ?? []);
}
