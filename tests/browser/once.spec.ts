import type { Page } from "@playwright/test";

import { callOf, watchCalls } from "./support/calls";
import { FirstRun } from "./support/first-run";
import { PASSPHRASE } from "./support/installation";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

/** The next call of this type is done, and its answer never comes. */
async function loseReply(page: Page, type: string): Promise<void> {
  let lost = false;
  await page.route("**/api", async (route) => {
    if (lost || callOf(route.request()).request.type !== type) return route.fallback();
    lost = true;
    await route.fetch();
    return route.abort();
  });
}

/** As two presses of Enter that come before the screen is drawn again. */
async function submitTwice(page: Page): Promise<void> {
  await page
    .locator("form")
    .last()
    .evaluate((form: HTMLFormElement) => {
      form.requestSubmit();
      form.requestSubmit();
    });
}

test("a stale edit keeps what was typed, and saves over another's only knowingly", async ({
  desk,
  otherDesk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const other = new Permits(otherDesk.page, otherDesk);
  const { form } = permits;
  const theirs = form.getByRole("region", { name: "What it says now" });
  await desk.enterAs("Ana Ribeiro");
  await otherDesk.enterAs("Bruno Tavares");
  for (const [at, control] of [
    [desk, "Ana's control"],
    [otherDesk, "Bruno's control"],
  ] as const) {
    await new Permits(at.page, at).open("WP-1002");
    await at.button("Edit analysis…").click();
    await at.dialog.getByLabel("Control 1").fill(control);
  }
  await other.submit("Save analysis");

  // A reopened draft still carries the version that it began from.
  await desk.button("Go back").click();
  await expect(permits.section("Risk analysis")).toContainText("Bruno's control");
  await desk.button("Edit analysis…").click();
  await desk.button("Save analysis").click();
  await expect(form.getByRole("alert")).toContainText("Someone else changed this record");
  await expect(theirs).toContainText("Bruno's control");
  await expect(form.getByLabel("Control 1")).toHaveValue("Ana's control");
  await desk.audit();
  await desk.button("Keep mine, to save over it").click();
  await permits.submit("Save analysis");
  await expect(permits.section("Risk analysis")).toContainText("Ana's control");

  const name = form.getByLabel("Name", { exact: true });
  for (const [at, typed] of [
    [desk, "Ana's yard"],
    [otherDesk, "Bruno's yard"],
  ] as const) {
    await at.link("Board").click();
    await at.button("Areas and alarms…").click();
    await at.dialog
      .getByRole("group", { name: "Pátio" })
      .getByRole("button", { name: "Edit…" })
      .click();
    await at.dialog.getByLabel("Name", { exact: true }).fill(typed);
  }
  await other.submit("Save area");
  await desk.button("Save area").click();
  await expect(theirs).toContainText("Bruno's yard");
  await expect(name).toHaveValue("Ana's yard");
  await desk.button("Discard my changes").click();
  await expect(name).toHaveValue("Bruno's yard");
  await permits.submit("Save area");
});

test("a lost reply, a double click and a double Enter each save once", async ({ desk, page }) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  await desk.enterAs("Ana Ribeiro");
  await permits.beginWelding();
  await permits.pick("Requested by", "Carla Menezes");
  await permits.pick("Add to the crew", "Otávio Brandão");
  await loseReply(page, "change");
  await desk.button("Save as draft").click();
  await expect(form.getByRole("alert")).toContainText("it will be saved only once");
  await desk.button("Go back").click();
  await desk.button("New permit").click();
  await permits.submit("Save as draft");
  await expect(permits.status).toHaveText("Draft");
  await desk.link("Board").click();
  await expect(permits.row("Weld a handrail")).toHaveCount(1);

  await permits.open("WP-1002");
  const changes = watchCalls(page, "change");
  await desk.button("Record gas test…").click();
  await permits.typeReadings();
  await desk.button("Record test").dblclick();
  await expect(desk.dialog).toHaveCount(0);
  await desk.button("Record gas test…").click();
  await expect(form.getByLabel("O₂ (%)")).toBeEmpty();
  await permits.typeReadings();
  await submitTwice(page);
  await expect(desk.dialog).toHaveCount(0);
  expect(changes).toHaveLength(2);
});

test("a dialog shows the alert that it covers, on a phone too", async ({ aval, desk, page }) => {
  await aval.release("WP-1003");
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.button("New permit").click();
  const title = desk.dialog.getByLabel("Title");
  await title.fill("Half typed");

  await aval.change("joao", {
    type: "gasTest.record",
    test: { permitId: "WP-1003", point: "drain", lel: 15, testedBy: "EMP-101" },
  });
  const alerts = desk.dialog.getByRole("group", { name: "Alerts not acknowledged" });
  await expect(alerts).toContainText("WP-1003");
  await expect(title).toBeFocused();
  await page.setViewportSize({ width: 360, height: 640 });
  await expect(alerts).toBeInViewport();
  await desk.audit();
});

test("the recovery code stays until it is kept, and a backup is made once", async ({
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Backups").click();
  const ids: unknown[] = [];
  page.on("request", (request) => {
    if (request.url().endsWith("/api") && callOf(request).request.type === "backUpNow")
      ids.push((request.postDataJSON() as { id: string }).id);
  });
  await loseReply(page, "backUpNow");
  await desk.button("Back up now").click();
  await expect(page.getByText("Aval did not answer.")).toBeVisible();
  await desk.button("Back up now").click();
  await expect(page.getByText("The backup was made and verified.")).toBeVisible();
  // The second click of a slow double click, which comes after the first one's work is done.
  await desk.button("Back up now").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await desk.tab("Accounts").click();
  await desk.button("New recovery code…").click();
  await desk.button("Make a new code").click();
  await desk.dialog.getByLabel("Approver's user name").fill("bruno");
  await desk.dialog.getByLabel("Approver's passphrase").fill(PASSPHRASE);
  const made = watchCalls(page, "newRecoveryCode");
  await submitTwice(page);
  await expect(run.sheet).toBeVisible();
  await page.keyboard.press("Escape");
  await run.keepCode("Close");
  expect(made).toHaveLength(1);
  expect(ids).toEqual([ids[0], ids[0]]);
});
