import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { binary, Installation, PASSPHRASE } from "../../browser/support/installation";
import { launch } from "../../desktop/window";
import { median, report } from "./report";
import { NAME_HELPER, sighting, watchFor } from "./stopwatch";

const RUNS = 5;
const TARGET_MS = 1_500;

interface Run {
  formMs: number;
  /** The form was drawn before the driver could look, so `formMs` is too long. */
  late: boolean;
  inboxMs: number;
}

/** From the start of the process to the inbox's rows, without the time spent typing. */
export async function start(): Promise<void> {
  const { AVAL_BENCH_DATA, AVAL_KEY_FILE } = process.env;
  console.log(`Start to a usable inbox: the real window, on ${AVAL_BENCH_DATA ?? "a fresh demo"}`);
  const aval = new Installation();
  try {
    if (AVAL_BENCH_DATA === undefined) await aval.startDemo();
    else Object.assign(aval.env, { AVAL_DATA: resolve(AVAL_BENCH_DATA), AVAL_KEY_FILE });

    const runs: Run[] = [];
    while (runs.length < RUNS) runs.push(await once(aval));
    const sums = runs.map(({ formMs, inboxMs }) => formMs + inboxMs);
    report("process start to the sign-in form", median(runs.map(({ formMs }) => formMs)));
    report("passphrase submitted to inbox rows", median(runs.map(({ inboxMs }) => inboxMs)));
    report(`their sum, median of ${sums.join(", ")}`, median(sums), TARGET_MS);
    const late = runs.filter((run) => run.late).length;
    if (late > 0)
      console.log(`  In ${late} of ${RUNS} the form was up before the driver: an upper bound.`);
  } finally {
    aval.remove();
  }
}

async function once(aval: Installation): Promise<Run> {
  // The driver starts the program when it sees fit, so the program's launcher notes the time.
  const launcher = join(aval.folder, "launcher");
  const script = '#!/bin/sh\ndate +%s%3N > "$0.started"\nexec "$AVAL_CONSOLE" "$@"\n';
  writeFileSync(launcher, script, { mode: 0o700 });
  aval.env.AVAL_CONSOLE = binary("aval-console");

  const { app, close } = await launch(aval, launcher);
  try {
    const { browser } = app;
    await browser.execute(NAME_HELPER);
    await browser.execute(watchFor, ["form:has([type=password]) [type=submit]", ""]);
    const form = await browser.execute(sighting);

    await app.fill("User", "ana");
    await app.fill("Passphrase", PASSPHRASE);
    await browser.execute(watchFor, [".inbox-item", ""]);
    await browser.execute(() => {
      addEventListener("submit", () => (window.begunAtMs = Date.now()), { capture: true });
    });
    await browser.$("form [type=submit]").click();
    const inbox = await browser.execute(sighting);

    return {
      formMs: form.atMs - Number(readFileSync(`${launcher}.started`, "utf8")),
      late: form.already,
      inboxMs: inbox.atMs - (await browser.execute(() => window.begunAtMs)),
    };
  } finally {
    await close();
  }
}
