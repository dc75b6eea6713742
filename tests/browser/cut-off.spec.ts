import type { Route } from "@playwright/test";

import { callOf, watchCalls } from "./support/calls";
import { PASSPHRASE } from "./support/installation";
import { expect, test } from "./support/test";

const NO_SIGNING = "Signing is off while this screen is cut off";

test("a server killed mid-release loses no vote, and both desks recover", async ({
  aval,
  server,
  desk: ana,
  otherDesk: bruno,
}) => {
  const { executionId } = await aval.as("carla", "check", "WP-1002");
  await ana.enterAs("Ana Ribeiro");
  await bruno.enterAs("Bruno Tavares");
  let loads = 0;
  for (const desk of [ana, bruno]) {
    await desk.open("WP-1002");
    desk.page.on("load", () => (loads += 1));
  }
  await ana.button("Approve…").click();
  await ana.sign("Sign approval");
  await expect(ana.dialog).toHaveCount(0);
  await bruno.button("Approve and release…").click();
  await bruno.dialog.getByLabel("Passphrase of").fill(PASSPHRASE);

  await server.stop("SIGKILL");
  await expect(bruno.dialog.getByRole("alert")).toContainText(NO_SIGNING);
  await expect(bruno.button("Sign and release")).toBeDisabled();
  await bruno.button("Go back").click();
  for (const desk of [ana, bruno]) {
    await expect(desk.cutOff).toBeVisible();
    // Far enough for the inbox to try to read itself again.
    await desk.page.clock.fastForward("02:00");
    await expect(desk.page.getByRole("timer").filter({ hasText: "This view" })).toHaveText(
      /is [2-9] min \d+ s old, from .*\d\d:\d\d$/,
    );
    await expect(desk.item("WP-1002")).toBeVisible();
    await expect(desk.signatures.first()).toContainText("Ana Ribeiro");
    await expect(desk.verdict).toContainText(NO_SIGNING);
    await expect(desk.verdict.getByRole("button", { disabled: false })).toHaveCount(0);
  }
  await bruno.audit();
  await ana.tab("Plan").click();
  await expect(ana.page.getByRole("tabpanel")).toContainText("Validator");

  await server.start();
  for (const desk of [ana, bruno]) await expect(desk.cutOff).toHaveCount(0);
  await bruno.button("Approve and release…").click();
  await bruno.sign("Sign and release");
  for (const desk of [ana, bruno]) {
    await expect(desk.headline).toHaveText("Released");
    await expect(desk.signatures).toHaveText([/Ana Ribeiro/, /Bruno Tavares/]);
  }
  expect(loads).toBe(0);
  expect(await aval.as("dora", "show", executionId)).toMatchObject({
    state: "COMPLETED",
    approvedBy: ["ana", "bruno"],
  });
});

test("a signature lost on a silent line is told as uncertain, and sent once", async ({
  desk,
  page,
}) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1002");
  await desk.button("Approve…").click();
  const signatures = watchCalls(page, "sign");

  // The signature gets through, and no answer to anything comes back.
  let delivered = false;
  let silent = true;
  await page.route("**/api", async (route: Route) => {
    if (!silent) return route.continue();
    if (callOf(route.request()).request.type !== "sign") return;
    delivered = (await route.fetch()).ok();
  });
  await desk.sign("Sign approval");
  await expect.poll(() => delivered).toBe(true);
  await expect(async () => {
    await page.clock.fastForward("00:16");
    expect(await desk.dialog.innerText()).toContain("may or may not have been recorded");
  }).toPass();
  await expect(desk.button("Sign approval")).toBeDisabled();

  silent = false;
  await page.clock.fastForward("00:16");
  await expect(desk.dialog.getByRole("alert")).toContainText("the signature was recorded");
  await desk.button("Go back").click();
  await expect(desk.cutOff).toHaveCount(0);
  await expect(desk.signatures).toHaveText([/Ana Ribeiro/, /Signature 2 of 2/]);
  expect(signatures).toHaveLength(1);
});

test("the way in says that the server is down, and recovers with what was typed", async ({
  server,
  desk,
  page,
}) => {
  await page.getByLabel("User name").fill("ana");
  await server.stop();
  await page.clock.fastForward("00:11");
  await expect(desk.cutOff).toBeVisible();
  await server.start();
  await expect(desk.cutOff).toHaveCount(0);
  await expect(page.getByLabel("User name")).toHaveValue("ana");
});
