import { expect, test } from "vitest";

import { type Ask, CallError, type Request } from "@/backend";

import { deliver } from "./deliver";
import type { Kept } from "./outbox";

const [EARLIEST, NOW] = ["2026-09-10T11:00:00Z", "2026-09-10T11:30:00Z"];

/** Gives the time of each reading that was sent, to a server that refuses the first. */
async function timesSent(at: string): Promise<unknown[]> {
  const times: unknown[] = [];
  const ask = ((request: Request) => {
    if (request.type !== "change") return Promise.resolve({ at: NOW });
    times.push((request.change as { test: { at: string } }).test.at);
    return times.length === 1 ? Promise.reject(new CallError("REFUSED", "")) : Promise.resolve({});
  }) as Ask;
  const act = { change: { type: "gasTest.record", test: { at } }, earliest: EARLIEST } as Kept;
  await deliver(ask, act).catch(() => times.push("refused"));
  return times;
}

test("a reading that was dated ahead is sent again as early as it can have been", async () => {
  expect(await timesSent("2026-09-10T14:00:00Z")).toEqual(["2026-09-10T14:00:00Z", EARLIEST]);
});

test("any other refusal stands", async () => {
  expect(await timesSent(NOW)).toEqual([NOW, "refused"]);
});
