import type { Field, GasTest, Inside, JobView } from "@/backend";
import type { Kept } from "@/session/outbox";

import type { Values } from "../described/values";

/** Why this device says stop, whatever the server last said. */
export type Halt = "stop" | "found" | "reading";

export interface WithPending extends JobView {
  halts: Halt[];
  /** The server has yet to judge a reading. */
  unjudged: boolean;
  /** Those whose exit or finding is not on the server yet. */
  unsent: string[];
}

/** By the limits for any work. The rules may be stricter with this one. */
export function outsideLimits(test: GasTest & Values, fields: Field[]): string[] {
  return fields
    .filter(({ name, gas }) => {
      const value = test[name];
      if (gas === null || typeof value !== "number") return false;
      const { min = -Infinity, max = Infinity, under = Infinity } = gas;
      return value < min || value > max || value >= under;
    })
    .map(({ name }) => name);
}

/**
 * The job with the acts that its view does not have yet. A refused act counts only on the safe side:
 * it can stop the work or put someone inside, and never takes them out.
 */
export function withPending(view: JobView, acts: Kept[], gasFields: Field[]): WithPending {
  const job: WithPending = { ...view, halts: [], unjudged: false, unsent: [] };
  const halts = new Set<Halt>();

  for (const { change, name, refusal } of acts) {
    if (change.type === "workPermit.suspend") {
      halts.add("stop");
    } else if (change.type === "gasTest.record") {
      if (outsideLimits(change.test, gasFields).length > 0) halts.add("reading");
      job.unjudged = true;
      if (refusal === undefined) job.gasTests = withTest(job.gasTests, change.test);
    } else {
      const { employeeId = "", direction, at = view.at } = change;
      if (direction === "IN") {
        halts.add("found");
        job.inside = withFound(job.inside, { employeeId, name: name ?? null, since: at });
      } else if (refusal === undefined) {
        // An exit never cancels a later entry.
        job.inside = job.inside.filter(
          (each) => each.employeeId !== employeeId || Date.parse(each.since) > Date.parse(at),
        );
      }
      if (refusal === undefined) job.unsent.push(employeeId);
    }
  }
  return { ...job, halts: [...halts] };
}

function withTest(tests: GasTest[], test: GasTest): GasTest[] {
  return [test, ...tests.filter(({ point }) => point !== test.point)];
}

function withFound(inside: Inside[], person: Omit<Inside, "found">): Inside[] {
  const known = inside.some(({ employeeId }) => employeeId === person.employeeId);
  return known ? inside : [...inside, { ...person, found: true }];
}
