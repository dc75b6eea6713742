let last: { doorbell: string; ids: Set<string> } | null = null;

/**
 * The ids that are new since the last call. They are remembered by `doorbell`, a token that
 * outlasts the idle lock. The first call finds none, since whoever has just signed in sees the
 * whole inbox.
 */
export function news(doorbell: string, ids: string[]): Set<string> {
  const known = last?.doorbell === doorbell ? last.ids : new Set(ids);
  last = { doorbell, ids: new Set(ids) };
  return new Set(ids.filter((id) => !known.has(id)));
}
