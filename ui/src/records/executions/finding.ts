import type { EvidenceView, ExecutionView, FindingView } from "@/backend";

export function findingTitle({
  title,
  subjectName,
}: Pick<FindingView, "title" | "subjectName">): string {
  return [title, subjectName].filter(Boolean).join(" · ");
}

export function evidenceWithIds(
  view: Pick<ExecutionView, "evidence">,
  ids: string[],
): EvidenceView[] {
  return ids.flatMap((id) => view.evidence.find(({ evidenceId }) => evidenceId === id) ?? []);
}

/** The first piece of equipment that a finding names. P-10 does not name P-1. */
export function assetNamed(
  { message }: Pick<FindingView, "message">,
  assets: string[],
): string | undefined {
  const words = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}-]+/gu, " ")} `;
  const place = (asset: string): number => words(message).indexOf(words(asset));
  return assets
    .filter((asset) => place(asset) >= 0)
    .sort((a, b) => place(a) - place(b) || b.length - a.length)[0];
}
