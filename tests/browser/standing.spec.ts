import type { Locator } from "@playwright/test";

import { watchCalls } from "./support/calls";
import type { Desk } from "./support/desk";
import { PASSPHRASE } from "./support/installation";
import { csv, daysAgo, People } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

const FRESH_AIR = { o2: 20.9, lel: 0, h2s: 0, co: 0, detectorId: "DG-01" };

function now(within: Locator): Locator {
  return within.getByRole("group", { name: "How it stands now" });
}

async function expectBlocked(desk: Desk, ...findings: RegExp[]): Promise<void> {
  await desk.button("Check now").click();
  await expect(desk.headline).toHaveText("Blocked");
  for (const name of findings)
    await expect(desk.page.getByRole("button", { name }).first()).toBeVisible();
  await expect(desk.page.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
}

test("a line break in lethal gas is blocked, and its readings stand out", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const tests = permits.section("Gas tests");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1005");
  await expect(tests).not.toContainText("Outside the limits");
  await permits.recordGasTest({ lel: 100, h2s: 300 });
  await expect(tests.getByRole("cell", { name: /Outside the limits/ })).toHaveText([
    /^100/,
    /^300/,
  ]);
  await desk.audit();

  await tests.getByRole("button", { name: "Void…" }).first().click();
  await permits.form.getByLabel("Reason").fill("x");
  await desk.button("Void test").click();
  await expect(permits.form.getByRole("alert")).toBeVisible();
  await desk.button("Go back").click();
  await desk.button("Sign out").click();
  await desk.enterAs("Bruno Tavares");
  await permits.open("WP-1005");
  await tests.getByRole("button", { name: "Void…" }).first().click();
  await permits.form.getByLabel("Reason").fill("x");
  await permits.submit("Void test");
  await expect(tests).toContainText("Voided: x");
  await expect(tests.getByRole("cell", { name: /Outside the limits/ })).toHaveCount(2);

  await expectBlocked(desk, /Fails.*100%/, /Fails.*300 ppm/);
  await expect(page.getByRole("cell", { name: /\(Outside the limits\)/ })).toHaveText([
    /^100%/,
    /^300 ppm/,
  ]);
  await desk.audit();
});

test("lethal gas after its release suspends a line break", async ({ aval, desk, page }) => {
  const permits = new Permits(page, desk);
  expect((await aval.release("WP-1005")).state).toBe("COMPLETED");
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.scrollTo(permits.row("WP-1005"));
  await expect(now(permits.row("WP-1005"))).toContainText("Every rule passes now");
  await permits.open("WP-1005");
  await expect(now(permits.standing)).toContainText("Every rule passes now");
  await expect(desk.button("Accept…")).toBeVisible();
  await desk.audit();

  await permits.recordGasTest({ lel: 100, h2s: 300 });
  await page.clock.runFor(60_000);
  await desk.audit();
  await permits.hearStopped("WP-1005");
  await expect(permits.status).toHaveText("Suspended");
  await expect(permits.section("Alerts on this permit")).toContainText("300 ppm");
  await expect(desk.button("Accept…")).toHaveCount(0);
  await desk.audit();

  await desk.link("Latest check").click();
  await expect(desk.headline).toHaveText(/The permit is now suspended/i);
  await expect(desk.verdict).toHaveAttribute("data-tone", "FAILED");
  await expect(page.getByRole("tabpanel")).toContainText("From an earlier check");
  await desk.audit();
});

test("hot work is blocked at 200 ppm of H₂S", async ({ desk, page }) => {
  const permits = new Permits(page, desk);
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1003");
  await permits.recordGasTest({ h2s: 200 });
  await expectBlocked(desk, /Fails.*200 ppm/);
});

test("a reading at a point that the permit does not list is recorded, and cleared", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  async function testTheDrain(lel: number): Promise<void> {
    await permits.open("WP-1003");
    await desk.button("Record gas test…").click();
    await permits.form.getByLabel("Point").selectOption({ label: "Another point…" });
    await permits.form.getByLabel("Where it was taken").fill("drain");
    await permits.typeReadings({ lel });
    await permits.pickDetector();
    await desk.audit();
    await permits.submit("Record test");
  }
  await desk.enterAs("Ana Ribeiro");
  await testTheDrain(3);
  await expectBlocked(desk, /Fails.*“drain”/);
  await testTheDrain(0);
  await desk.button("Check now").click();
  await desk.button("Resolve conflict…").click();
  await expect(desk.dialog).toContainText("Bad readings, since cleared: LEL 3% at “drain”");
});

test("hot work is blocked by 80% of the LEL next door", async ({ aval, desk, page }) => {
  const permits = new Permits(page, desk);
  const sound = await aval.as("ana", "check", "WP-1003");
  expect(sound.state).toBe("WAITING_APPROVAL");
  await aval.as("ana", "cancel", sound.executionId);
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1005");
  await permits.recordGasTest({ lel: 80 });
  await permits.open("WP-1003");
  await expectBlocked(desk, /Fails(?=.*WP-1005)(?=.*80%)/);
});

test("an entrant found unfit stops the permit, and whoever recorded it is told", async ({
  aval,
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const people = new People(page, desk);
  await aval.release("WP-1002");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1002");
  await expect(desk.button("Accept…")).toBeVisible();

  await desk.link("People").click();
  await people.row("Paulo D'Ávila").getByRole("link").first().click();
  await desk.button("Record medical exam…").click();
  await people.typeDay("Exam date", daysAgo(0));
  await permits.form.getByRole("radio", { name: "Unfit" }).check();
  await permits.submit("Save exam");
  await expect(permits.stopped).toContainText("Suspended because of this: WP-1002.");
  await desk.link("Open WP-1002").click();

  await expect(permits.section("Alerts not acknowledged")).toContainText(/WP-1002.*Paulo D'Ávila/);
  await expect(permits.status).toHaveText("Suspended");
  await expect(desk.button("Accept…")).toHaveCount(0);
  await expect(page.getByText("Every rule passes")).toHaveCount(0);
  await desk.audit();
});

test("an import that stops a permit says so", async ({ aval, desk, page }) => {
  const people = new People(page, desk);
  await aval.release("WP-1002");
  await desk.enterAs("Ana Ribeiro");
  await desk.link("People").click();
  await page.getByRole("link", { name: /^Import/ }).click();
  await people.choose(
    "Medical exams",
    csv("aso.csv", ["Matrícula;Data ASO;Resultado", `EMP-103;${daysAgo(0)};Inapto`]),
  );
  await desk.button("Import").click();
  await new Permits(page, desk).hearStopped("WP-1002");
  await expect(page.getByText("Suspended because of this: WP-1002.")).toBeVisible();
  await desk.audit();
});

test("a lethal reading between two signatures is told at once, and outlasts a retest", async ({
  aval,
  desk,
  otherDesk,
  page,
}) => {
  const tester = new Permits(otherDesk.page, otherDesk);
  const { executionId } = await aval.as("ana", "check", "WP-1002");
  await aval.as("ana", "approve", executionId);
  await desk.enterAs("Bruno Tavares");
  await desk.open("WP-1002");
  await desk.button("Approve and release…").click();
  await desk.dialog.getByLabel("Passphrase of").fill(PASSPHRASE);
  await expect(desk.button("Sign and release")).toBeEnabled();
  // With its clock stopped the screen polls nothing, so only the journal can tell it.
  await page.clock.pauseAt(Date.now() + 2_000);
  const signed = watchCalls(page, "sign");

  await otherDesk.enterAs("João Conceição");
  await tester.open("WP-1002");
  await tester.recordGasTest({ h2s: 300 }, "bottom");
  await expect(async () => {
    await page.clock.runFor(20);
    await expect(now(desk.dialog)).toContainText(/It no longer passes.*300 ppm/, { timeout: 500 });
  }).toPass({ timeout: 30_000 });
  await page.clock.resume();
  await expect(desk.dialog).toContainText("That is not how it stands now.");
  await expect(desk.button("Sign and release")).toBeDisabled();
  await desk.dialog.getByLabel("Passphrase of").press("Enter");
  await desk.audit();
  await desk.button("Go back").click();
  await expect(desk.headline).toHaveText("It no longer passes");
  await expect(desk.item("WP-1002")).toContainText("no longer passes");
  await expect(page.getByRole("tabpanel")).toContainText(/From an earlier check \(.*\d\d:\d\d\)/);
  await expect(page.getByRole("tabpanel")).not.toContainText("worst current reading");
  await expect(desk.verdict.getByRole("button")).toHaveText(["Reject…", "Check again…"]);
  await desk.audit();

  await tester.recordGasTest({}, "bottom");
  await expect(desk.headline).toHaveText("It has changed since this check");
  await expect(desk.verdict.getByRole("button")).toHaveText(["Reject…", "Check again…"]);
  await desk.audit();
  expect(signed).toEqual([]);

  // The command line still takes a signature. With it, the first one releases nothing.
  const after = await aval.as("bruno", "approve", executionId);
  expect([after.state, after.approvedBy]).toEqual(["WAITING_REVIEW", []]);
  await expect(page.getByRole("tabpanel")).toContainText("The signatures are void");
  await desk.button("Resolve conflict…").click();
  const changes = desk.dialog.getByRole("table").filter({ hasText: "What changed" });
  await expect(changes).toContainText("300");
  await expect(
    desk.dialog.getByRole("cell", { name: "300 ppm (Outside the limits)" }),
  ).toBeVisible();
  await desk.audit();
});

test("a change that leaves no entry in the journal still reaches a waiting check", async ({
  desk,
  page,
  site,
}) => {
  await desk.enterAs("Eduardo Sá");
  await desk.connect(site.url);
  await desk.button("Sign out").click();
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1001");
  await expect(desk.headline).toHaveText("Ready for release");
  site.changes["A-ROOF"] = { alarm: true };
  await page.clock.runFor(10_000);
  await expect(desk.headline).toHaveText("It no longer passes");

  await desk.button("Check again").click();
  await expect(desk.headline).toHaveText("Blocked");
});

test("a signer sees who recorded each fact, and does not release alone on their own", async ({
  aval,
  desk,
}) => {
  await aval.change("ana", {
    type: "gasTest.record",
    test: { permitId: "WP-1005", point: "flange", ...FRESH_AIR, testedBy: "EMP-101" },
  });
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1005");
  await desk.button("Approve…").click();
  await expect(desk.dialog.getByRole("row", { name: /Gas tests Ana Ribeiro/ })).toBeVisible();
  await expect(desk.dialog).toContainText(
    /V-220A: verified.*Vazamento de produto: Linha drenada.*20.9%/,
  );
  await expect(desk.dialog).toContainText(
    "Ana Ribeiro recorded some of these facts. If they sign, a second person must sign too.",
  );
  await desk.audit();
  await desk.dialog.getByLabel("Who is signing").selectOption("bruno");
  await expect(desk.button("Sign and release")).toBeVisible();
  await desk.dialog.getByLabel("Who is signing").selectOption("ana");
  await desk.sign("Sign approval");
  await expect(desk.verdict).toContainText("Signature 2 of 2");
});

test("a backdated bad reading is not called superseded", async ({ aval, desk, page }) => {
  const at = new Date(Date.now() - 12 * 3_600_000).toISOString();
  await aval.change("ana", {
    type: "gasTest.record",
    test: { permitId: "WP-1002", point: "top", ...FRESH_AIR, h2s: 300, at, testedBy: "EMP-101" },
  });
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1002");
  await expect(desk.headline).toHaveText("Blocked");
  await expect(page.getByRole("row", { name: /^top Outside the limits/ })).toContainText(
    "Still stands",
  );
});

test("a tester who is not qualified is named, though not on the crew", async ({
  aval,
  desk,
  page,
}) => {
  await aval.change("ana", {
    type: "gasTest.record",
    test: { permitId: "WP-1002", point: "top", ...FRESH_AIR, testedBy: "EMP-106" },
  });
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1002");
  await expect(desk.headline).toHaveText("Blocked");
  await expect(
    page.getByRole("columnheader", { name: "Otávio Brandão not on the crew" }),
  ).toBeVisible();
  await desk.audit();
  await desk.link("Open their records").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Otávio Brandão");
  await expect(desk.button("Record certificate…")).toBeVisible();
});

test("an analysis says why a confined space has nothing to isolate", async ({ desk, page }) => {
  const permits = new Permits(page, desk);
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1008");
  await desk.button("Edit analysis…").click();
  await expect(permits.form).toContainText("at least one hazard");
  await permits.form
    .getByLabel("Why there is nothing to isolate")
    .fill("An open pit, with no lines");
  await desk.audit();
  await permits.submit("Save analysis");
  await expect(permits.section("Risk analysis")).toContainText(
    /An open pit, with no lines.*Written by/,
  );
  await expect(desk.button("Approve analysis…")).toHaveCount(0);
  await desk.audit();
});

test("a permit that is not clear is handed over only with its alerts acknowledged", async ({
  aval,
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  const unexplained = { permitId: "WP-1002", point: "top", ...FRESH_AIR, testedBy: "EMP-101" };
  await aval.release("WP-1002");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1002");
  // Oxygen that is within its limits, and has no stated cause, alerts and does not suspend.
  await aval.change("joao", { type: "gasTest.record", test: { ...unexplained, o2: 20 } });
  await expect(permits.status).toHaveText("Released · Not clear for work");
  await expect(page.getByRole("article").getByText("no cause is recorded")).toHaveCount(1);
  await expect(desk.button("Accept…")).toHaveCount(0);
  await desk.audit();
  await desk.link("Board").click();
  await expect(now(permits.row("WP-1002"))).toContainText("Not clear for work");
  await desk.audit();

  await aval.change("joao", {
    type: "gasTest.record",
    test: { ...unexplained, bumpTestedOn: daysAgo(0).split("/").reverse().join("-") },
  });
  await permits.open("WP-1002");
  await permits.tryToAccept("Paulo D'Ávila");
  await expect(permits.status).toHaveText("Accepted");
  await aval.change("joao", { type: "gasTest.record", test: { ...unexplained, o2: 20 } });
  await expect(permits.status).toHaveText("Accepted · Not clear for work");

  await desk.button("Shift handover…").click();
  await permits.pick("Who answers for it", "João Conceição");
  await form.getByLabel("What they need to know").fill("Nobody is inside");
  await expect(form.getByRole("group", { name: "Alerts on this permit" })).toContainText("20%");
  const changes = watchCalls(page, "change");
  await desk.button("Hand over").click();
  await expect(form.getByRole("alert")).toContainText("must acknowledge the alerts");
  expect(changes).toEqual([]);
  await desk.audit();
  await form.getByLabel("João Conceição has read these alerts").check();
  await permits.submit("Hand over");
  await expect(permits.section("Handovers and stops")).toContainText("Nobody is inside");
  await expect(permits.section("Alerts on this permit")).toContainText("acknowledged by");
});
