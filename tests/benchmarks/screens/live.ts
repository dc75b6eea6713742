import type { Replay } from "../../../ui/src/backend/generated";
import { Installation } from "../../browser/support/installation";
import { type ConsoleWindow, launch } from "../../desktop/window";
import { median, percentile, report } from "./report";
import { NAME_HELPER, sighting, watchFor } from "./stopwatch";

const ROUNDS = 50;
const TARGET_MS = 100;
const PERMIT = "WP-1002";
/** Only a check that waits has a countdown. */
const WAITING = ".inbox-item:has(.status time)";

type Event = "RoundOpened" | "ExecutionEnded";
/** Which of an execution's entries has the event: the cancellation follows the check's last. */
const FROM_THE_END: Record<Event, number> = { RoundOpened: 2, ExecutionEnded: 1 };
/** When each execution's event was first on screen. */
type Shown = Record<Event, Map<string, number>>;

/** From a journal entry's own timestamp, which is taken before its commit, to the frame that shows it. */
export async function live(): Promise<void> {
  console.log("Journal commit to screen: the real window, on a fresh demo that `aval` changes");
  const aval = new Installation();
  try {
    await aval.startDemo();
    const { app, close } = await launch(aval);
    const shown = await checkAndCancel(aval, app).finally(close);
    const checks = await delays(aval, "RoundOpened", shown);
    const cancels = await delays(aval, "ExecutionEnded", shown);
    const all = [...checks, ...cancels];
    report("a check's last entry to its row in the inbox, median", median(checks));
    report("a cancellation to the open verdict, median", median(cancels));
    report("the slowest", Math.max(...all));
    report(`99th percentile of ${all.length} entries`, percentile(all, 0.99), TARGET_MS);
  } finally {
    aval.remove();
  }
}

async function checkAndCancel(aval: Installation, app: ConsoleWindow): Promise<Shown> {
  const { browser } = app;
  const shown: Shown = { RoundOpened: new Map(), ExecutionEnded: new Map() };
  await app.press("Ana Ribeiro");
  await app.shows(".inbox-item", PERMIT);
  await browser.execute(NAME_HELPER);

  async function time(event: Event, awaited: [string, string], command: string[]): Promise<void> {
    await browser.execute(watchFor, awaited);
    const { executionId } = await aval.as("bruno", ...command);
    const { atMs, already } = await browser.execute(sighting);
    if (already) throw new Error(`The screen showed ${event} before it happened.`);
    shown[event].set(executionId, atMs);
  }

  for (let round = 0; round < ROUNDS; round++) {
    await time("RoundOpened", [WAITING, PERMIT], ["check", PERMIT]);
    await browser.$(WAITING).click();
    await app.shows(".verdict h2", "Ready for release");
    const executionId = [...shown.RoundOpened.keys()].at(-1) ?? "";
    await time("ExecutionEnded", [".verdict h2", "Cancelled"], ["cancel", executionId]);
    await browser.$(WAITING).waitForExist({ reverse: true });
  }
  return shown;
}

async function delays(aval: Installation, event: Event, shown: Shown): Promise<number[]> {
  const all: number[] = [];
  for (const [executionId, atMs] of shown[event]) {
    const { steps } = (await aval.as("dora", "replay", executionId)) as unknown as Replay;
    const entries = new Map(steps.map(({ seq, at }) => [seq, at]));
    const stamp = [...entries.values()].at(-FROM_THE_END[event]);
    if (stamp === undefined) throw new Error(`${executionId} has no ${event} in the journal.`);
    all.push(atMs - Date.parse(stamp));
  }
  return all;
}
