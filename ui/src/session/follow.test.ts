import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";

import { type Ask, CallError, type Changes } from "@/backend";

import { type CutOff, follow } from "./follow";

/** A screen with two executions and an inbox, on a backend whose answers the test gives. */
class Screen {
  reads: string[] = [];
  refusal: CallError | null = null;
  cutOff: CutOff | null = null;
  poll?: { afterSeq: number; resolve: (changes: Changes) => void; reject: (error: Error) => void };
  readonly queries = new QueryClient({ defaultOptions: { queries: { retry: false } } });

  constructor() {
    for (const queryKey of [["execution", "a"], ["execution", "b"], ["inbox"]]) {
      const queryFn = (): string => {
        if (this.refusal !== null) throw this.refusal;
        this.reads.push(queryKey.join(" "));
        return "read";
      };
      new QueryObserver(this.queries, { queryKey, queryFn }).subscribe(() => undefined);
    }
    const ask = (({ afterSeq }: { afterSeq: number }, { signal }: { signal: AbortSignal }) =>
      new Promise<Changes>((resolve, reject) => {
        this.poll = { afterSeq, resolve, reject };
        signal.addEventListener("abort", () => reject(new CallError("NO_ANSWER", "")));
      })) as Ask;
    const { signal } = new AbortController();
    void follow({ ask, queries: this.queries, signal, report: (now) => (this.cutOff = now) });
  }

  /** Gives what was read again. */
  async hear(seq: number, executions: string[] | null): Promise<string[]> {
    this.reads = [];
    this.poll?.resolve({ seq, executions });
    await vi.advanceTimersByTimeAsync(0);
    return this.reads;
  }
}

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  vi.stubGlobal("window", new EventTarget());
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("an execution is read again only if it moved", async () => {
  const screen = new Screen();
  await screen.hear(1, null);
  expect(await screen.hear(1, [])).toEqual([]);
  expect(await screen.hear(2, ["b"])).toEqual(["execution b", "inbox"]);
  expect(await screen.hear(3, null)).toEqual(["execution a", "execution b", "inbox"]);
});

/** A read whose answers the test gives, in the order that they were asked for. */
function slowRead({ queries }: Screen): (answer: string) => Promise<unknown> {
  const answers: ((answer: string) => void)[] = [];
  const queryFn = (): Promise<string> => new Promise((resolve) => answers.push(resolve));
  new QueryObserver(queries, { queryKey: ["accounts"], queryFn }).subscribe(() => undefined);
  return async (answer: string) => {
    answers.shift()?.(answer);
    await vi.advanceTimersByTimeAsync(0);
    return queries.getQueryData(["accounts"]);
  };
}

test("a first read that began before a change is not shown", async () => {
  const screen = new Screen();
  const answer = slowRead(screen);
  await screen.hear(1, null);
  expect(await answer("before")).toBeUndefined();
  expect(await answer("after")).toBe("after");
});

test("a form that waits for the screen to refresh is not let go by news of its own change", async () => {
  const screen = new Screen();
  await screen.hear(1, null);
  const answer = slowRead(screen);
  await answer("before");

  const shownOnClosing = screen.queries
    .invalidateQueries()
    .then(() => screen.queries.getQueryData(["accounts"]));
  await screen.hear(2, null);
  expect(await answer("overtaken")).toBe("before");
  await answer("after");
  expect(await shownOnClosing).toBe("after");
});

test("a refused read keeps what was shown, and is cut off until it is read", async () => {
  const screen = new Screen();
  await screen.hear(1, null);
  await vi.advanceTimersByTimeAsync(3_000);
  screen.refusal = new CallError("TOO_MANY_REQUESTS", "");
  await screen.queries.invalidateQueries({ queryKey: ["inbox"] });
  await vi.advanceTimersByTimeAsync(1_000);
  expect(screen.queries.getQueryState(["inbox"])).toMatchObject({
    status: "success",
    data: "read",
  });
  expect(screen.cutOff).toEqual({ sinceMs: 0, busy: true });

  await screen.hear(1, null);
  expect(screen.cutOff).toEqual({ sinceMs: 0, busy: true });

  screen.refusal = null;
  await vi.advanceTimersByTimeAsync(2_000);
  expect(await screen.hear(1, null)).toHaveLength(3);
  expect(screen.cutOff).toBeNull();
});

test.each(["online", "visibilitychange"])("it starts over at once on %s", async (event) => {
  const screen = new Screen();
  await screen.hear(7, null);
  screen.poll?.reject(new CallError("UNREACHABLE", ""));
  await vi.advanceTimersByTimeAsync(0);
  expect(screen).toMatchObject({ cutOff: { busy: false }, poll: { afterSeq: 7 } });
  window.dispatchEvent(new Event(event));
  await vi.advanceTimersByTimeAsync(0);
  expect(screen.poll?.afterSeq).toBe(0);
});
