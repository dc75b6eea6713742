import { skipAhead } from "./support/job";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

const HOUR_MS = 3_600_000;

test("a new permit is blocked, mended, released, suspended, released again and closed", async ({
  aval,
  server,
  desk,
  otherDesk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;

  await desk.enterAs("Ana Ribeiro");
  await permits.beginWelding();
  await form.getByLabel("Gas test points").fill("rail");
  await form.getByLabel("Isolation points").fill("V-9");
  await permits.pick("Requested by", "Carla Menezes");
  await permits.pick("Add to the crew", "Otávio Brandão");
  const welder = form.getByRole("group", { name: "Otávio Brandão" });
  await welder.getByLabel("Fire watch").check();
  await expect(welder.getByRole("status")).toHaveText("Not cleared");
  await permits.pick("Add to the crew", "Renê Falcão");
  const watcher = form.getByRole("group", { name: "Renê Falcão" });
  await watcher.getByLabel("Fire watch").check();
  await watcher.getByLabel("Worker").uncheck();
  await expect(watcher.getByRole("status")).toHaveText("Cleared");
  await desk.audit();
  await welder.getByLabel("Fire watch").uncheck();
  await expect(welder.getByRole("status")).toHaveText("Cleared");
  await permits.submit("Request permit");

  await desk.button("Check now").click();
  await expect(desk.headline).toHaveText("Blocked");
  await desk.button("Open risk analysis…").first().click();
  await permits.typeAnalysis("Sparks", "Fire blanket", "No");
  await desk.audit();
  await permits.submit("Save analysis");
  await expect(form).toContainText("It needs an approver who did not write it");
  await expect(desk.button("Approve analysis…")).toHaveCount(0);
  const second = new Permits(otherDesk.page, otherDesk);
  await otherDesk.enterAs("Bruno Tavares");
  await second.open("Weld a handrail");
  await otherDesk.button("Approve analysis…").click();
  await second.submit("Approve analysis");
  await expect(form).toContainText("Approved by Bruno Tavares");
  await permits.submit("Close");

  await desk.button("Record gas test…").first().click();
  await expect(form.getByLabel("O₂ (%)")).toBeEmpty();
  await permits.typeReadings();
  await permits.pickDetector();
  await desk.audit();
  await permits.submit("Record test");

  await permits.answerChecklist();

  await desk.button("Open isolations…").click();
  await desk.button("Apply…").click();
  await permits.pick("Applied by", "Lúcia Magalhães");
  await permits.submit("Record as applied");
  await desk.button("Verify…").click();
  await permits.pick("Verified by", "João Conceição");
  await permits.submit("Record as verified");
  await permits.submit("Close");
  await expect(desk.verdict).toContainText("before that change");
  await desk.audit();
  await desk.button("Check again").click();
  await permits.release();
  expect(await permits.download("Print permit (PDF)")).toMatch(/^%PDF/);

  await desk.link("Open permit").click();
  await expect(permits.status).toHaveText("Released");
  await desk.audit();
  await desk.button("Suspend…").click();
  await form.getByLabel("Reason").fill("Rain");
  await permits.submit("Suspend now");
  await desk.link("Latest check").click();
  await expect(desk.headline).toHaveText(/The permit is now suspended/i);
  await desk.link("Open permit").click();
  await permits.answerChecklist();
  await desk.button("Check now").click();
  await permits.release();

  await desk.link("Open permit").click();
  await permits.tryToAccept("Otávio Brandão");
  await expect(desk.button("Remove…")).toHaveCount(0);
  await permits.handBack();
  await skipAhead(aval, server, 61);
  await permits.inspect();
  await permits.close();
  await desk.button("Remove…").click();
  await permits.submit("Record as removed");
  await expect(permits.section("Isolations")).toContainText(/V-9\s*Removed/);
});

test("a bad reading after the release suspends it, and refuses an acceptance under way", async ({
  aval,
  desk,
  otherDesk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const tester = new Permits(otherDesk.page, otherDesk);
  const { form } = permits;
  await aval.release("WP-1003");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1003");
  await desk.button("Accept…").click();
  await permits.tick("Otávio Brandão");
  await form.getByRole("radio", { name: "Otávio Brandão" }).check();

  await otherDesk.enterAs("Bruno Tavares");
  await tester.open("WP-1003");
  await otherDesk.button("Record gas test…").click();
  await otherDesk.button("Record test").click();
  await expect(tester.form.getByRole("alert")).toHaveText("Type at least one reading.");
  // A detector with one sensor is enough to stop the work.
  await tester.form.getByLabel("LEL (%)").fill("15");
  await tester.submit("Record test");
  await tester.hearStopped("WP-1003");

  await desk.button("Accept permit").click();
  await expect(form.getByRole("alert")).toContainText(/cannot be accepted|suspended/i);
  await desk.audit();
  await desk.button("Go back").click();
  await expect(permits.status).toHaveText("Suspended");
  await expect(permits.section("Alerts on this permit")).toContainText("15%");
  await desk.audit();
});

test("a permit can still be printed once it is accepted", async ({ aval, desk, page }) => {
  const permits = new Permits(page, desk);
  await aval.release("WP-1001");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1001");
  await permits.tryToAccept("Inês Figueiró");
  await expect(permits.status).toHaveText("Accepted");
  expect(await permits.download("Print permit (PDF)")).toMatch(/^%PDF/);
});

test("a copy has the job and its crew, and no dates, answers, tests or approvals", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1002");
  await desk.button("Copy…").click();
  await expect(form.getByLabel("Isolation points")).toHaveValue("TQ-12-IN\nTQ-12-OUT");
  await desk.button("Request permit").click();
  for (const end of ["Starts", "Ends"])
    await expect(form.getByRole("group", { name: end })).toContainText("dd/mm/yyyy");
  await desk.audit();
  await desk.button("From now, for 8 hours").click();
  await expect(form.getByText("Fill this in.")).toHaveCount(0);
  await expect(form.getByRole("group", { name: "Paulo D'Ávila" })).toContainText("Cleared");

  const crew = form.getByRole("textbox", { name: "Add to the crew" });
  await crew.fill("ines");
  await expect(form.getByRole("list", { name: "People found" })).toContainText("Inês Figueiró");
  await crew.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(form.getByRole("group", { name: "Inês Figueiró" })).toContainText(
    /Not cleared.*NR-33/,
  );
  await expect(crew).toBeFocused();
  await expect(form.getByText("Pick a person from the list.")).toHaveCount(0);
  await permits.submit("Request permit");

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^PT-\d+ · Inspeção interna/);
  await expect(permits.section("Risk analysis")).toContainText(/Not approved.*Atmosfera/);
  await expect(permits.section("Checklist")).toContainText("have not been answered");
  await expect(permits.section("Gas tests")).toContainText("No gas test");
  await expect(permits.section("Isolations").getByText("No state on record")).toHaveCount(2);
  await desk.audit();
});

test("an extension is signed as one, and a new crew gets a copy", async ({ aval, desk, page }) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  await aval.release("WP-1001");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1001");
  await permits.tryToAccept("Inês Figueiró");
  await expect(permits.status).toHaveText("Accepted");

  await desk.button("Extend…").click();
  await desk.button("Ask for extension").click();
  await expect(form.getByRole("alert")).toContainText(/end/);
  await permits.typeMoment("New end", Date.now() + 30 * HOUR_MS);
  await permits.submit("Ask for extension");
  await expect(permits.standing).toContainText("not in force until");
  await desk.button("Check now").click();
  await expect(desk.headline).toHaveText("Blocked");
  await desk.button("Edit permit…").click();
  // The demo's permits run for nine hours.
  const newEnd = await permits.typeMoment("New end", Date.now() + 10 * HOUR_MS);
  await permits.submit("Ask for extension");
  await desk.button("Check again").click();
  await desk.button("Approve and release…").click();
  await expect(form).toContainText(new RegExp(`the end asked for is .*${newEnd}`));
  await desk.audit();
  await desk.sign("Sign and release");
  await expect(desk.dialog).toHaveCount(0);

  await desk.link("Open permit").click();
  await expect(permits.status).toHaveText("Accepted");
  await expect(permits.section("Permit")).toContainText(newEnd);
  await expect(permits.standing).not.toContainText("not in force until");
  await desk.button("Shift handover…").click();
  await permits.pick("Who answers for it", "João Conceição");
  await form.getByLabel("What they need to know").fill("North side is done");
  await permits.submit("Hand over");
  await expect(permits.section("Handovers and stops")).toContainText(
    /João Conceição.*North side is done/,
  );
  await desk.audit();
  await desk.button("Shift handover…").click();
  await form.getByRole("radio", { name: "A new crew" }).check();
  await permits.submit("Hand back and copy");
  await expect(form.getByLabel("Title")).toHaveValue("Troca de telhas");
  await permits.submit("Save as draft");
  await expect(permits.status).toHaveText("Draft");

  await desk.button("Cancel permit…").click();
  await form.getByLabel("Reason").fill("No crew tonight");
  await permits.submit("Cancel permit");
  await expect(permits.status).toHaveText("Cancelled");
});

test("recording a permit as issued on paper releases nothing", async ({ desk, page }) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1002");
  await desk.button("Record as issued on paper…").click();
  await form.getByLabel("Paper form number").fill("0042");
  await form.getByLabel("Who signed it").fill("Bruno Tavares");
  await desk.button("Record").click();
  await expect(form.getByRole("alert")).toHaveText("Choose one.");
  await form.getByRole("radio", { name: "Still going on" }).check();
  await permits.submit("Record");
  await expect(permits.status).toHaveText("Suspended");
  await expect(permits.section("Permit")).toContainText("0042");
  await desk.button("Edit permit…").click();
  await expect(form).toContainText("nobody can join the crew");
  await desk.audit();
});
