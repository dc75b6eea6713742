import { createContext, type ReactElement, type ReactNode, use, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Filter } from "@/backend";
import type { Files } from "@/records/bundles/files";
import { useDraft, useDraftLabel } from "@/session/useDraft";

import { type Running, useRun } from "./useRun";

interface Comparing extends Running {
  /** The edited files. Null while there are no edits to the bundle in force. */
  draft: Files | null;
  setDraft: (files: Files | null) => void;
  filter: Filter;
  setFilter: (filter: Filter) => void;
}

const CompareContext = createContext<Comparing | null>(null);

/** Keeps the run while the person looks at other screens, and the edits through a lock too. */
export function CompareProvider({ children }: { children: ReactNode }): ReactElement {
  const { t } = useTranslation();
  const kept = useDraft<{ files: Files | null }>(["bundle"], { files: null });
  useDraftLabel(kept, t("drafts.bundle"), "#/executions/compare");
  const draft = kept.value.files;
  const setDraft = (files: Files | null): void =>
    files === null ? kept.discard() : kept.edit({ files });
  const [filter, setFilter] = useState<Filter>({});
  const comparing = { ...useRun(), draft, setDraft, filter, setFilter };
  return <CompareContext value={comparing}>{children}</CompareContext>;
}

export function useComparing(): Comparing {
  const comparing = use(CompareContext);
  if (comparing === null) throw new Error("useComparing needs a CompareProvider");
  return comparing;
}
