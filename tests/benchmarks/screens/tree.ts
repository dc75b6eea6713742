import { type Browser, chromium, expect, type Page } from "@playwright/test";

import type { ExecutionView } from "../../../ui/src/backend/generated";
import { systemChromium } from "../../browser/support/chromium";
import { Desk } from "../../browser/support/desk";
import { Installation } from "../../browser/support/installation";
import { Server } from "../../browser/support/server";
import { enlarge } from "./enlarge";
import { median, percentile, report } from "./report";
import { scrollThrough } from "./scroll";
import { withView } from "./stand-in";
import { sighting, watchFor } from "./stopwatch";

const [TASKS, EVENTS] = [10_000, 50_000];
const RUNS = 3;
const TARGET_MS = { paint: 500, frame: 50 };
const QUESTION = "Who is cleared for work at height tomorrow?";

/** The first paint of a very large execution, and the frames of scrolling through it. */
export async function tree(): Promise<void> {
  console.log("A large tree: Chromium on `aval serve`");
  console.log(
    "  The view is a real one, enlarged here: the backend's time to build it is not counted.",
  );
  const browser = await chromium.launch(systemChromium());
  const aval = new Installation();
  const server = new Server(aval, { embedded: process.env.AVAL_UI_DIR === undefined });
  try {
    await aval.startDemo();
    const real = (await aval.as("ana", "ask", QUESTION)) as unknown as ExecutionView;
    await server.start();
    const whole = enlarge(real, TASKS, EVENTS);
    const { findings, messages, answer } = real;
    const treeAlone = { ...whole, findings, messages, answer };

    console.log(
      `  ${whole.tasks.length} tasks, ${whole.evidence.length} calls, ${EVENTS} lines of history`,
    );
    await firstPaint(browser, server, treeAlone);
    console.log(
      `  The same, with ${whole.findings.length} findings and ${whole.messages.length} messages`,
    );
    await firstPaint(browser, server, whole);
    await withView(browser, server.url, whole, (page) => scrolling(page, whole));
  } finally {
    await browser.close();
    await server.stop();
    aval.remove();
  }
}

async function firstPaint(browser: Browser, server: Server, view: ExecutionView): Promise<void> {
  const runs: number[] = [];
  while (runs.length < RUNS) {
    runs.push(await withView(browser, server.url, view, (page) => open(page, view)));
  }
  const megabytes = (Buffer.byteLength(JSON.stringify(view)) / 1e6).toFixed(0);
  report(
    "only receiving and parsing the reply",
    await withView(browser, server.url, view, receive),
  );
  report(
    `first paint of ${megabytes} MB, median of ${runs.join(", ")}`,
    median(runs),
    TARGET_MS.paint,
  );
}

async function scrolling(page: Page, view: ExecutionView): Promise<void> {
  const desk = new Desk(page);
  await open(page, view);
  await desk.button("Expand all").click();
  await expect(desk.button("Collapse all")).toBeVisible();
  const rows = Number(await desk.calls.getAttribute("aria-rowcount"));
  expect(rows).toBeGreaterThanOrEqual(view.tasks.length + view.evidence.length);
  reportFrames(`${rows} open rows`, await desk.calls.evaluate(scrollThrough));
  await expect(desk.calls.locator(`[aria-rowindex="${rows}"]`)).toBeInViewport();

  await desk.tab("History").click();
  reportFrames("a page of History", await page.getByRole("tabpanel").evaluate(scrollThrough));
}

function reportFrames(what: string, gaps: number[]): void {
  report(`scrolling ${what}, 95th percentile frame`, percentile(gaps, 0.95));
  report(`scrolling ${what}, slowest of ${gaps.length} frames`, Math.max(...gaps), TARGET_MS.frame);
}

/** Gives the time from going to the execution's address to the tree's first rows. */
async function open(page: Page, { executionId }: ExecutionView): Promise<number> {
  await page.evaluate(watchFor, ["[role=treegrid] [role=row]", ""] as [string, string]);
  const begunAtMs = await page.evaluate((id) => {
    const now = Date.now();
    location.hash = `/inbox/executions/${id}`;
    return now;
  }, executionId);
  return (await page.evaluate(sighting)).atMs - begunAtMs;
}

/** What no screen can save, while the view is one reply. */
function receive(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const begunAtMs = Date.now();
    const body = JSON.stringify({ request: { type: "show" } });
    await (await fetch("/api", { method: "POST", body })).json();
    return Date.now() - begunAtMs;
  });
}
