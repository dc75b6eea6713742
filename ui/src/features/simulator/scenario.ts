import type { JsonValue, StepReport } from "@/backend";

export type Fields = Record<string, JsonValue>;

export const DECISIONS = ["approve", "reject", "resolve", "cancel"] as const;
export const FAULTS = ["error", "timeout", "lostReply", "noEffect"] as const;

export type Step =
  | { do: "check"; permit: string; by: string }
  | { do: "ask"; text: string; by: string }
  | { do: (typeof DECISIONS)[number]; permit: string; by: string; reason?: string }
  | { do: "edit"; patch: Fields }
  | { do: "wait"; minutes: number }
  | { do: "fault"; capability: string; kind: (typeof FAULTS)[number]; times?: number }
  | { do: "restart" };

/** A scenario's file, with its site inside it. */
export interface Scenario {
  about: string;
  site: Fields;
  now: string;
  steps: Step[];
}

export function isFields(value: JsonValue | undefined): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: JsonValue | undefined): Fields {
  return isFields(value) ? value : {};
}

/** JSON Merge Patch, RFC 7386. */
export function patched(target: Fields, patch: Fields): Fields {
  const merged = new Map(Object.entries(target));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, isFields(value) ? patched(fieldsOf(target[key]), value) : value);
  }
  return Object.fromEntries(merged);
}

/** The least patch that turns one into the other. */
export function patchBetween(from: Fields, to: Fields): Fields {
  const changes = Object.keys({ ...from, ...to }).flatMap((key): [string, JsonValue][] => {
    const [was, is = null] = [from[key], to[key]];
    if (JSON.stringify(was ?? null) === JSON.stringify(is)) return [];
    return [[key, isFields(was) && isFields(is) ? patchBetween(was, is) : is]];
  });
  return Object.fromEntries(changes);
}

/** The site after all the scenario's edits, without the changes that a release makes. */
export function editedSite({ site, steps }: Scenario): Fields {
  return steps.reduce((now, step) => (step.do === "edit" ? patched(now, step.patch) : now), site);
}

/** In milliseconds, after the step at that index. Backoff and timeouts are not counted. */
export function clockAfter({ now, steps }: Scenario, index: number): number {
  const waits = steps.slice(0, index + 1).map((step) => (step.do === "wait" ? step.minutes : 0));
  return waits.reduce((time, minutes) => time + minutes * 60_000, Date.parse(now));
}

/**
 * Gives each step an empty expectation: without one, a step that names no permit reports no
 * execution.
 */
export function watched(scenario: Scenario): string {
  const steps = scenario.steps.map((step) => ({ ...step, expect: { atMost: {} } }));
  return JSON.stringify({ ...scenario, steps });
}

/** The file of a scenario that expects what was seen. */
export function recorded(scenario: Scenario, seen: StepReport[]): string {
  const { about, site, now } = scenario;
  const steps = scenario.steps.map((step, index) => ({
    ...step,
    expect: expectation(seen[index]),
  }));
  return `${JSON.stringify({ about, now, steps, site }, null, 2)}\n`;
}

function expectation(seen: StepReport | undefined): object | undefined {
  if (seen === undefined) return undefined;
  const { execution, refused, releases } = seen;
  const findings = (execution?.findings ?? [])
    .filter(({ verdict }) => verdict !== "PASS")
    .map(({ rule, subject, verdict }) => ({ rule, subject, verdict }));
  return {
    refused: refused ?? undefined,
    state: execution?.state,
    decision: execution?.decision,
    findings: findings.length > 0 ? findings : undefined,
    releases,
  };
}
