import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { type ConsoleWindow, openWindow } from "./window";

const HEADLINE = ".verdict h2";

async function enterDemo(app: ConsoleWindow): Promise<void> {
  await app.press("Try the demo");
  await app.press("Ana Ribeiro");
  await app.shows("header", "DEMO");
}

await test("two people release a permit at one desk", async (t) => {
  const { aval, app } = await openWindow(t);
  await enterDemo(app);
  await app.press("WP-1002");
  await app.press("Check now");
  await app.press("Approve…");
  await app.sign("Sign approval");
  await app.press("Someone else signs…");
  await app.shows("[role=dialog]", "Passphrase of Bruno Tavares");
  await app.sign("Sign and release");
  await app.shows(HEADLINE, "Released");

  const executionId = decodeURIComponent((await app.browser.getUrl()).split("/").at(-1) ?? "");
  const { state, approvedBy } = await aval.as("dora", "show", executionId);
  assert.deepEqual({ state, approvedBy }, { state: "COMPLETED", approvedBy: ["ana", "bruno"] });
});

await test("a blocked permit says why, and cannot be signed", async (t) => {
  const { app } = await openWindow(t);
  await enterDemo(app);
  await app.press("WP-1007");
  await app.press("Check now");
  await app.shows(HEADLINE, "Blocked");
  await app.shows(".problems", "NR-35");
  assert.deepEqual(await app.texts(".verdict button"), ["Check again"]);

  // The plan is loaded on demand, which the window's security policy must allow.
  await app.browser.$("//*[@role='tab'][.='Plan']").click();
  await app.shows(".plan", "Validator");
});

await test("a release by other processes shows in the open window", async (t) => {
  const { aval, app } = await openWindow(t);
  await enterDemo(app);
  await app.press("WP-1002");

  const { executionId } = await aval.as("ana", "check", "WP-1002");
  await app.shows(HEADLINE, "Ready for release");
  await aval.as("ana", "approve", executionId);
  await app.shows(".signatures", "Ana Ribeiro");
  const { state } = await aval.as("bruno", "approve", executionId);
  assert.equal(state, "COMPLETED");
  await app.shows(HEADLINE, "Released");
  await app.shows(".signatures", "Bruno Tavares");
});

await test("an audit pack is saved in the Downloads folder", async (t) => {
  const { aval, app, downloads } = await openWindow(t);
  await app.press("Try the demo");
  await app.press("Dora Queiroz");
  const { executionId } = await aval.release("WP-1002");
  await app.press("Executions");
  await app.shows("[role=table]", "WP-1002");
  await app.press("Export…");
  await app.browser.$("[role=dialog] [data-variant=primary]").click();
  await app.shows("[role=dialog]", `Saved as ${downloads}`);

  const [name = ""] = readdirSync(downloads);
  assert.ok(readFileSync(join(downloads, name), "utf8").includes(executionId));
});
