import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { type Browser, chromium, expect, type Page } from "@playwright/test";

import type { ExecutionView } from "../../../ui/src/backend/generated";
import { callOf } from "../../browser/support/calls";
import { systemChromium } from "../../browser/support/chromium";
import { Desk } from "../../browser/support/desk";
import { Installation } from "../../browser/support/installation";
import { Server } from "../../browser/support/server";
import { enlarge } from "./enlarge";
import { median, percentile, report } from "./report";
import { scrollThrough } from "./scroll";
import { NAME_HELPER, sighting, watchFor } from "./stopwatch";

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
    await showing(browser, server, whole, (page) => scrolling(page, whole));
  } finally {
    await browser.close();
    await server.stop();
    aval.remove();
  }
}

async function firstPaint(browser: Browser, server: Server, view: ExecutionView): Promise<void> {
  const runs: number[] = [];
  while (runs.length < RUNS) runs.push(await showing(browser, server, view));
  const megabytes = (Buffer.byteLength(JSON.stringify(view)) / 1e6).toFixed(0);
  report(
    `first paint of ${megabytes} MB, median of ${runs.join(", ")}`,
    median(runs),
    TARGET_MS.paint,
  );
}

async function scrolling(page: Page, view: ExecutionView): Promise<void> {
  const desk = new Desk(page);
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

/** Opens the view in a new page, and gives the time from asking for it to the tree's first rows. */
async function showing(
  browser: Browser,
  server: Server,
  view: ExecutionView,
  then?: (page: Page) => Promise<void>,
): Promise<number> {
  // Playwright's own way to answer a request would add its time to encode and pipe the body.
  const body = Buffer.from(JSON.stringify({ type: "execution", value: view }));
  const standIn = createServer((_, response) => {
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  });
  await once(standIn.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(standIn.address() as AddressInfo).port}/api`;
  const page = await browser.newPage({ locale: "en-GB" });
  try {
    await page.route("**/api", (route) =>
      route.continue(callOf(route.request()).request.type === "show" ? { url } : {}),
    );
    await page.goto(server.url);
    const desk = new Desk(page);
    await desk.enterAs("Ana Ribeiro");
    await desk.item("WP-1001").waitFor();

    await page.evaluate(NAME_HELPER);
    await page.evaluate(watchFor, ["[role=treegrid] [role=row]", ""] as [string, string]);
    const begunAtMs = await page.evaluate((id) => {
      const now = Date.now();
      location.hash = `/inbox/executions/${id}`;
      return now;
    }, view.executionId);
    const { atMs } = await page.evaluate(sighting);
    await then?.(page);
    return atMs - begunAtMs;
  } finally {
    await page.close();
    standIn.close().closeAllConnections();
  }
}
