import { expect, test } from "vitest";

import type { Muster, MusterJob } from "@/backend";

import { countInside, spacesInUse } from "./count";

const AT = "2026-09-10T11:00:00Z";
const EMPTY: MusterJob = {
  permitId: "WP-1",
  title: null,
  status: "ACCEPTED",
  area: null,
  assets: [],
  isEntered: true,
  isCounted: true,
  inside: [],
  crew: [],
};
const OCCUPIED = { ...EMPTY, inside: [{ employeeId: "E-1", name: null, since: AT, found: false }] };
const UNCOUNTED = { ...EMPTY, isCounted: false };

function muster(jobs: MusterJob[], problems: string[] = []): Muster {
  return { at: AT, jobs, problems };
}

test("nobody is inside only if that is known of every space, now", () => {
  expect(countInside(muster([EMPTY]), true).kind).toBe("nobody");
  expect(countInside(muster([EMPTY]), false).kind).toBe("unknown");
  expect(countInside(muster([EMPTY, UNCOUNTED]), true).kind).toBe("unknown");
  expect(countInside(muster([], ["A source is down."]), true).kind).toBe("unknown");
  expect(countInside(undefined, true).kind).toBe("unknown");
});

test("beside a space that nobody has counted, the number inside is a least", () => {
  expect(countInside(muster([OCCUPIED, OCCUPIED]), true)).toEqual({ kind: "exactly", count: 2 });
  const all = muster([EMPTY, OCCUPIED, UNCOUNTED]);
  expect(countInside(all, true)).toEqual({ kind: "atLeast", count: 1 });
  expect(spacesInUse(all)).toEqual([OCCUPIED, UNCOUNTED]);
});
