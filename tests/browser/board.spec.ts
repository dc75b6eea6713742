import { catchNotifications } from "./support/notifications";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test("the day is pre-checked and exported, and an auditor changes nothing", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1003");
  await desk.button("Void…").click();
  await permits.form.getByLabel("Reason").fill("Wrong place");
  await permits.submit("Void test");
  await expect(permits.section("Gas tests")).toContainText("Voided: Wrong place");

  await desk.link("Board").click();
  await expect(permits.row("WP-1003")).toContainText(/Clash: WP-1005/);
  await expect(permits.row("WP-1001")).not.toContainText("Clash");
  await desk.button("Pre-check the day").click();
  await expect(page.getByText("A pre-check authorises nothing.")).toBeVisible();
  await expect(permits.row("WP-1007")).toContainText(/would be blocked.*NR-35/);
  await expect(permits.row("WP-1003")).toContainText(
    /nothing else in the way.*Still due: Recent gas test/,
  );
  await expect(permits.row("WP-1003")).toContainText("Requested");
  await permits.row("WP-1003").scrollIntoViewIfNeeded();
  await desk.audit();
  expect(await permits.download("Export CSV")).toContain("WP-1007");
  expect(await permits.download("Blank form (PDF)")).toMatch(/^%PDF/);
  await desk.button("Previous day").click();
  await desk.button("Previous day").click();
  await expect(page.getByText("No permit is open, or planned")).toBeVisible();

  await desk.button("Sign out").click();
  await desk.enterAs("Dora Queiroz");
  await permits.open("WP-1002");
  const offered = page.getByRole("article").getByRole("button");
  await expect(offered).toHaveText([
    /^Print/,
    /^Sign with a certificate/,
    /^What if I swap/,
    "TQ-12",
  ]);
  await desk.button("TQ-12").click();
  await expect(permits.form).toContainText("Confirmed by");
  await expect(permits.form.getByRole("button")).toHaveText(["croqui.png", "Close"]);
});

test("an alarm next door suspends the permit, and raises an alert with its reason", async ({
  aval,
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  const told = await catchNotifications(page);
  await aval.release("WP-1001");
  await desk.enterAs("Ana Ribeiro");
  await desk.button("Turn on notifications").click();
  await desk.link("Board").click();
  await desk.button("Areas and alarms…").click();
  await desk.button("Add an area…").click();
  await form.getByLabel("Name").fill("Dock");
  await form.getByLabel("Cobertura do armazém").check();
  await permits.submit("Save area");
  await form
    .getByRole("group", { name: "Dock" })
    .getByRole("button", { name: "Raise alarm…" })
    .click();
  await form.getByLabel("Reason").fill("Smell of gas");
  await permits.submit("Raise alarm");
  await desk.audit();
  await permits.hearStopped("WP-1001");
  await expect(form.getByRole("group", { name: "Dock" })).toContainText("Alarm: Smell of gas");
  await desk.audit();
  await permits.submit("Close");

  const banner = page.getByRole("region", { name: "Alerts not acknowledged" });
  await expect(banner).toContainText("WP-1001");
  await expect.poll(() => told).toEqual(["New alert in Aval: WP-1001 · Alarm nearby"]);
  await expect(permits.row("WP-1001")).toContainText(/Suspended.*Alarm nearby/);
  await page.getByRole("link", { name: /^Inbox/ }).click();
  const listed = desk.inbox.getByRole("region", { name: "Alerts on open permits" });
  await expect(listed).toContainText(/Dock.*Smell of gas/);
  await desk.audit();
  await banner.getByRole("button", { name: "Acknowledge" }).click();
  await expect(banner).toHaveCount(0);
  await expect(listed).toContainText("acknowledged by Ana Ribeiro");

  await expect(desk.button("Suspend WP-1001…")).toHaveCount(0);
  await permits.open("WP-1001");
  await expect(permits.status).toHaveText("Suspended");
  await expect(permits.section("Handovers and stops")).toContainText(/alarm in Dock/);
  await desk.audit();

  await desk.button("Check now").click();
  await desk.button("Open areas…").click();
  await desk.button("Clear alarm…").click();
  await form.getByLabel("Reason").fill("Leak sealed");
  await permits.submit("Clear alarm");
  await permits.submit("Close");
  await expect(listed).toHaveCount(0);
  await permits.answerChecklist();
  await desk.button("Check again").click();
  await expect(desk.headline).toHaveText("Ready for release");
});

test("a permit that runs out in another system is overdue here, and is not edited here", async ({
  desk,
  page,
  site,
}) => {
  const permits = new Permits(page, desk);
  const hoursAgo = (hours: number): string =>
    new Date(Date.now() - hours * 3_600_000).toISOString();
  site.changes["WP-1001"] = { status: "ACCEPTED", startsAt: hoursAgo(9), endsAt: hoursAgo(1) };
  await desk.enterAs("Eduardo Sá");
  await desk.connect(site.url);
  await desk.button("Sign out").click();
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await expect(permits.row("WP-1001")).toContainText(/Accepted.*Overdue/);
  await expect(desk.button("New permit")).toHaveCount(0);
  const banner = permits.section("Alerts not acknowledged");
  await expect(banner.getByRole("button", { name: "Suspend WP-1001…" })).toBeVisible();
  await permits.open("WP-1001");
  await expect(permits.status).toHaveText("Accepted · Overdue");
  await expect(desk.button("Hand back…")).toHaveCount(0);
  await desk.audit();
});

test("an administrator, who has no inbox, is told when too few can sign", async ({
  aval,
  desk,
  page,
}) => {
  await desk.enterAs("Eduardo Sá");
  const warning = page.getByRole("main").getByText("Only one person can sign.");
  await desk.tab("Connections").click();
  await expect(warning).toHaveCount(0);
  for (const user of ["bruno", "carla", "joao"]) await aval.as("edu", "user", "disable", user);
  await expect(warning).toBeVisible();
  await desk.audit();
});
