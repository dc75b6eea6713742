let last: { doorbell: string; ids: Set<string> } | null = null;

/**
 * Which of these were not there at the last look. It goes by the doorbell, which outlasts the
 * idle lock. The first look finds nothing new: whoever has just signed in is shown it all.
 */
export function news(doorbell: string, ids: string[]): Set<string> {
  const known = last?.doorbell === doorbell ? last.ids : new Set(ids);
  last = { doorbell, ids: new Set(ids) };
  return new Set(ids.filter((id) => !known.has(id)));
}
