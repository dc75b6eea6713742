import { expect, test } from "./support/test";

test.beforeEach(async ({ desk, site }) => {
  await desk.enterAs("Eduardo Sá");
  await desk.connect(site.url);
  await desk.button("Sign out").click();
  await desk.enterAs("Ana Ribeiro");
});

test("a source that is down blocks the permit and raises an alert", async ({
  desk,
  page,
  site,
}) => {
  site.down = /\/trainings$/;
  await desk.check("WP-1001");
  await expect(page.getByRole("region", { name: "Incidents" })).toContainText("unavailable");
  await expect(desk.inbox.getByRole("heading")).toHaveText(["Alerts", "Blocked", "To be checked"]);
  await expect(desk.item("WP-1001")).toHaveCount(2);
  await desk.audit();
});

test("a release that had no effect is loud until it is settled", async ({ desk, page, site }) => {
  const alarm = page.getByRole("alert").filter({ hasText: "A release is not confirmed." });
  await desk.check("WP-1001");
  await desk.button("Approve and release…").click();
  await desk.sign("Sign and release");
  await expect(desk.headline).toHaveText("Release not confirmed");

  await desk.open("WP-1002");
  await alarm.getByRole("link", { name: "Open WP-1001" }).click();
  await desk.button("Read it back again").click();
  await expect(desk.verdict).toContainText("The release is still not confirmed.");
  await desk.audit();

  await desk.button("Settle…").click();
  await expect(desk.dialog).toContainText("First look at WP-1001 in the permit system.");
  await desk.sign("Sign as not released");
  await expect(desk.dialog).toContainText("Fill this in.");
  await desk.audit();
  await desk.dialog.getByLabel("Reason").fill("It is still requested there.");
  await desk.sign("Sign as not released");
  await expect(desk.verdict).toContainText(
    /Settled as not released by Ana Ribeiro.*still requested there/,
  );
  await expect(alarm).toHaveCount(0);
  expect(site.releases).toBe(1);
  await desk.audit();
});
