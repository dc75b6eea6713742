export const TABS = ["suite", "sandbox", "rehearsal"] as const;

export interface SimulatorSearch {
  tab?: (typeof TABS)[number];
  /** Either one is offered as the start of a new sandbox. */
  execution?: string;
  permit?: string;
}

export function readSimulatorSearch(search: Record<string, unknown>): SimulatorSearch {
  return {
    tab: TABS.find((tab) => tab === search.tab),
    execution: idOf(search.execution),
    permit: idOf(search.permit),
  };
}

/** An id of digits alone is read from the address as a number. */
function idOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}
