import type { Field, GasTest, Inside, JobView } from "@/backend";
import type { Kept } from "@/session/outbox";

import type { Values } from "../described/values";

/** Why this device says stop, whatever the server last said. */
export type Halt = "stop" | "found" | "reading";

/** Another user's unsent act, which stops the work for whoever holds the device. */
export interface Left {
  halt: Halt;
  act: Kept;
}

export interface WithPending extends JobView {
  halts: Halt[];
  left: Left[];
  /** The server has yet to judge a reading. */
  unjudged: boolean;
  /** Those whose exit or finding is not on the server yet. */
  unsent: string[];
}

/** By the limits for any work. The rules may be stricter with this one. */
export function outsideLimits(test: Values, fields: Field[]): string[] {
  return fields
    .filter(({ name, gas }) => {
      const value = test[name];
      if (gas === null || typeof value !== "number") return false;
      const { min = -Infinity, max = Infinity, under = Infinity } = gas;
      return value < min || value > max || value >= under;
    })
    .map(({ name }) => name);
}

/** Their exits and good readings count for nothing until the server has them. */
function dangersIn(acts: Kept[], gasFields: Field[]): Left[] {
  return acts.flatMap((act): Left[] => {
    const { change } = act;
    if (change.type === "workPermit.suspend") return [{ halt: "stop", act }];
    if (change.type === "entry.record")
      return change.direction === "IN" ? [{ halt: "found", act }] : [];
    // While the limits are not known, no reading is known to be good.
    const isGood = gasFields.length > 0 && outsideLimits(change.test, gasFields).length === 0;
    return isGood ? [] : [{ halt: "reading", act }];
  });
}

/**
 * The job with the acts that its view does not have yet. A refused act counts only on the safe side:
 * it can stop the work or put someone inside, and never takes them out.
 */
export function withPending(
  view: JobView,
  acts: Kept[],
  gasFields: Field[],
  ofOthers: Kept[] = [],
): WithPending {
  const left = dangersIn(
    ofOthers.filter(({ once }) => !acts.some(({ copyOf }) => copyOf === once)),
    gasFields,
  );
  const job: WithPending = { ...view, halts: [], left, unjudged: false, unsent: [] };
  const halts = new Set<Halt>();

  for (const { change, name, since, refusal } of acts) {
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
        job.inside = withFound(job, { employeeId, name: name ?? null, since: at });
      } else if (refusal === undefined) {
        // One exit is one person, even if the view has it already. It never cancels a later entry.
        const leaving = job.inside.find(
          (each) =>
            each.employeeId === employeeId &&
            Date.parse(each.since) <= Date.parse(at) &&
            (since === undefined || Date.parse(each.since) === Date.parse(since)),
        );
        job.inside = job.inside.filter((each) => each !== leaving);
      }
      if (refusal === undefined) job.unsent.push(employeeId);
    }
  }
  for (const { change, name = null } of left.map(({ act }) => act)) {
    if (change.type !== "entry.record") continue;
    const { employeeId = "", at = view.at } = change;
    job.inside = withFound(job, { employeeId, name, since: at });
    job.unsent.push(employeeId);
  }
  return { ...job, halts: [...halts] };
}

function withTest(tests: GasTest[], test: GasTest): GasTest[] {
  return [test, ...tests.filter(({ point }) => point !== test.point)];
}

/** Two strangers may be given one name, so only their times tell them apart. */
function withFound({ inside, crew }: JobView, person: Omit<Inside, "found">): Inside[] {
  const isMember = crew.some(({ employeeId }) => employeeId === person.employeeId);
  const known = inside.some(
    ({ employeeId, since }) =>
      employeeId === person.employeeId &&
      (isMember || Date.parse(since) === Date.parse(person.since)),
  );
  return known ? inside : [...inside, { ...person, found: true }];
}
