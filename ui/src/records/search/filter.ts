import type { ExecutionState, Filter, Tone } from "@/backend";

export const STATE_TONES: Record<ExecutionState, Tone> = {
  COMPLETED: "NORMAL",
  BLOCKED: "FAILED",
  REJECTED: "FAILED",
  WAITING_APPROVAL: "NORMAL",
  WAITING_REVIEW: "CONFLICT",
  RUNNING: "NORMAL",
  EXPIRED: "UNKNOWN",
  CANCELLED: "NORMAL",
  FAILED: "FAILED",
  UNVERIFIED: "FAILED",
};

export const STATES = Object.keys(STATE_TONES) as ExecutionState[];
export const ACTIVITY_KINDS = ["REFUSAL", "ADMINISTRATION", "HEALTH"] as const;

export interface ActivityFilter {
  kind?: (typeof ACTIVITY_KINDS)[number];
  user?: string;
  from?: string;
  to?: string;
}

/**
 * Validates the URL's filter. A bad value becomes undefined, or the router would keep the raw one.
 */
export function readFilter(search: Record<string, unknown>): Omit<Filter, "executions"> {
  return {
    permit: text(search.permit),
    person: text(search.person),
    approver: text(search.approver),
    area: text(search.area),
    rule: text(search.rule),
    state: STATES.find((state) => state === search.state),
    agent: text(search.agent),
    from: day(search.from),
    to: day(search.to),
  };
}

export function readActivityFilter(search: Record<string, unknown>): ActivityFilter {
  return {
    kind: ACTIVITY_KINDS.find((kind) => kind === search.kind),
    user: text(search.user),
    from: day(search.from),
    to: day(search.to),
  };
}

export function countFilters(filter: Filter | ActivityFilter): number {
  return Object.values(filter).filter((value) => value !== undefined).length;
}

/** The router reads `permit=1001` as a number. */
export function text(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return String(value).trim() || undefined;
}

export function day(value: unknown): string | undefined {
  if (typeof value !== "string" || !/^(?!0000)\d{4}-\d\d-\d\d$/.test(value)) return undefined;
  const ms = Date.parse(value);
  return !Number.isNaN(ms) && new Date(ms).toISOString().startsWith(value) ? value : undefined;
}
