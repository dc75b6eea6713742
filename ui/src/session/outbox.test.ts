import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { CallError, type Changed } from "@/backend";

import { type Kept, Outbox } from "./outbox";

const DONE: Changed = { id: "1", remark: null, stopped: [] };

/** Its items are its own properties, as in a browser. */
class Storage {
  getItem(key: string): unknown {
    return Reflect.get(this, key);
  }
  setItem(key: string, value: string): void {
    Reflect.set(this, key, value);
  }
  removeItem(key: string): void {
    Reflect.deleteProperty(this, key);
  }
}

beforeEach(() => void vi.stubGlobal("localStorage", new Storage()));
afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

const open = (): Outbox => new Outbox("site", "eva");

function holding(...names: string[]): Outbox {
  const outbox = open();
  for (const name of names) {
    const change: Kept["change"] =
      name === "stop"
        ? { type: "workPermit.suspend", id: "P", reason: "Smoke" }
        : { type: "entry.record", permitId: "P", employeeId: name, direction: "OUT" };
    outbox.keep({ permitId: "P", name, change });
  }
  return outbox;
}

/** Gives what was sent. */
async function flush(
  outbox: Outbox,
  failures: Partial<Record<string, CallError["code"]>> = {},
): Promise<Kept[]> {
  const sent: Kept[] = [];
  await outbox.flush((act) => {
    sent.push(act);
    const code = failures[act.name ?? ""];
    return code === undefined ? Promise.resolve(DONE) : Promise.reject(new CallError(code, "No."));
  });
  return sent;
}

const names = (acts: Kept[]): unknown[] => acts.map(({ name }) => name);

test("acts survive a reload in order, even if the clock goes back", async () => {
  let clock = 9_000;
  vi.spyOn(Date, "now").mockImplementation(() => (clock -= 1_000));
  holding("a", "b", "c");
  expect(names(await flush(open()))).toEqual(["a", "b", "c"]);
  expect(open().contents().kept).toEqual([]);
});

test("nobody sends another's acts, or another site's", async () => {
  holding("a");
  expect(await flush(new Outbox("site", "ana"))).toEqual([]);
  expect(await flush(new Outbox("other", "eva"))).toEqual([]);
});

test.each(["NO_ANSWER", "TOO_MANY_REQUESTS", "SIGNED_OUT", "STORAGE_FAILED", "INTERNAL"] as const)(
  "after %s an act is sent again as the same act, and nothing passes it",
  async (code) => {
    const tried = await flush(holding("a", "b"), { a: code });
    expect(names(tried)).toEqual(["a"]);
    const [first, second] = await flush(open());
    expect(first).toEqual(tried[0]);
    expect(second?.once).not.toBe(first?.once);
  },
);

test("a stop passes an act that the server fails on", async () => {
  const outbox = holding("a", "b", "stop");
  expect(names(await flush(outbox, { a: "INTERNAL" }))).toEqual(["a", "stop"]);
  expect(names(outbox.contents().kept)).toEqual(["a", "b"]);
});

test("a refused act holds nothing up, and stays until it is sent again or discarded", async () => {
  await flush(holding("a", "b", "c"), { a: "REFUSED", b: "INVALID_INPUT" });
  const outbox = open();
  expect(await flush(outbox)).toEqual([]);
  const [a, b] = outbox.contents().kept as [Kept, Kept];
  expect([a.refusal, b.refusal]).toEqual(["No.", "No."]);
  outbox.resend(a);
  outbox.discard(b);
  expect(names(await flush(outbox))).toEqual(["a"]);
  expect(open().contents().kept).toEqual([]);
});

test("one tab sends what another kept, and each act once", async () => {
  const outbox = open();
  holding("a");
  const sent = await Promise.all([flush(outbox), flush(outbox)]);
  expect(names(sent.flat())).toEqual(["a"]);
});

test("with no storage an act is still sent, and the outbox says that a reload would lose it", async () => {
  vi.stubGlobal("localStorage", undefined);
  vi.spyOn(console, "warn").mockReturnValue();
  const outbox = holding("a");
  expect(outbox.contents().unstored).toBe(true);
  expect(names(await flush(outbox))).toEqual(["a"]);
  expect(outbox.contents().unstored).toBe(false);
});
