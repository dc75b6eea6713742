import { expect, test } from "./support/test";

test.use({ demo: false, setUp: false });

test("a server is set up only on its own machine", async ({ aval, desk, page }) => {
  const offers = page.getByRole("button", { name: /Try the demo|Set up|Restore|Join|again…/ });
  await expect(page.getByRole("heading")).toHaveText("This server has no site yet");
  await expect(page.getByRole("code")).toHaveText(["aval init", "aval restore"]);
  await expect(offers).toHaveCount(0);
  await desk.audit();

  await aval.startDemo();
  await page.clock.fastForward("02:00:00");
  await expect(page.getByText("The demo's gas tests have grown too old")).toBeVisible();
  await expect(offers).toHaveCount(0);

  await desk.enterAs("Eduardo Sá");
  await expect(desk.tab("Sharing")).toHaveCount(0);
  await desk.tab("Backups").click();
  await desk.button("Back up now").click();
  await expect(page.getByText("run “aval restore” on the server's own machine")).toBeVisible();
  await expect(offers).toHaveCount(0);
});
