import type { GasTest } from "@/backend";

/** Tests that are this close together are taken as one round of the points. */
const ROUND_MS = 10 * 60_000;

/**
 * The point that has gone longest without a test. Of a past round it is the first that the permit
 * lists, in whatever order that round was taken. `tests` are newest first.
 */
export function pointDue(points: string[], tests: GasTest[], now: string): string | undefined {
  const standing = tests.filter(({ voidedBecause }) => voidedBecause === undefined);
  const ages = points.map((point) => {
    const at = standing.find((test) => test.point === point)?.at;
    return at === undefined ? Infinity : Date.parse(now) - Date.parse(at);
  });
  const oldest = Math.max(...ages);
  const isDue = (age: number): boolean => age > ROUND_MS && oldest - age < ROUND_MS;
  return points[ages.findIndex((age) => age === oldest || isDue(age))];
}

/** Those at points that the permit does not list come last. */
export function inOrderOf(points: string[], tests: GasTest[]): GasTest[] {
  const place = ({ point = "" }: GasTest): number =>
    points.includes(point) ? points.indexOf(point) : points.length;
  return [...tests].sort((one, other) => place(one) - place(other));
}
