import { expect, test } from "./support/test";

test("a release is replayed at any event, by the clock of its time", async ({
  aval,
  desk,
  page,
}) => {
  await aval.release("WP-1002");
  await page.clock.setSystemTime(Date.now() + 3 * 3_600_000);
  const controls = page.getByRole("region", { name: "Replay controls" });
  const slider = controls.getByRole("slider");
  await desk.enterAs("Dora Queiroz");
  await desk.open("WP-1002");
  await desk.link("Replay").click();
  await expect(page.getByText("REPLAY", { exact: true })).toBeVisible();
  await expect(desk.headline).toHaveText("Released");
  const verdict = await desk.verdict.elementHandle();

  await slider.press("Home");
  await expect(controls).toContainText("Event 1 of");
  await expect(desk.verdict).not.toContainText("Released");
  await slider.press("ArrowRight");
  await expect(slider).toHaveValue("2");
  await desk.button("Previous event").click();
  await desk.button("Event as recorded").click();
  await expect(desk.dialog).toContainText('"type": "ExecutionStarted"');
  await desk.audit();
  await desk.button("Close").click();
  await desk.button("Input and bundle").click();
  await expect(desk.dialog).toContainText(/[0-9a-f]{64}.*"permit": "WP-1002"/s);
  await desk.button("Close").click();

  await page.getByLabel("Milestones only").check();
  await page
    .getByRole("list", { name: "Events" })
    .getByRole("button", { name: /Ana Ribeiro (approved|signed)/ })
    .click();
  await expect(desk.headline).toHaveText("Ready for release");
  await expect(desk.verdict).toContainText("Ana Ribeiro");
  await expect(page.getByRole("tabpanel")).toContainText(/\d+ min left/);
  await expect(desk.verdict.getByRole("button")).toHaveCount(0);
  await slider.press("PageUp");
  await expect(desk.verdict).not.toContainText("Ana Ribeiro");
  expect(await verdict.evaluate((node) => node.isConnected), "never taken down").toBe(true);

  await desk.button("Next milestone").click();
  await page
    .getByRole("row", { name: "Confined-space training" })
    .getByRole("button")
    .first()
    .click();
  await desk.evidence.getByText("Found by Training 2.0.0, for Ana Ribeiro").click();
  await expect(desk.evidence).toContainText(/Knowledge version\d\S+\+[0-9a-f]{8}Policy version/);
  await desk.audit();

  expect(await desk.export("PDF report")).toMatch(/^%PDF/);
});
