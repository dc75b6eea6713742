import type { Desk } from "./support/desk";
import { type Installation, PASSPHRASE } from "./support/installation";
import { daysAgo } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

const LUCIA = "Lúcia Magalhães";
const TELLING = /unfit|Medical exam ·|NR-7|Record an? (medical )?exam/i;

async function findUnfit(aval: Installation): Promise<void> {
  const date = daysAgo(0).split("/").reverse().join("-");
  const exam = { employeeId: "EMP-107", date, result: "UNFIT", fitFor: [] };
  await aval.change("ana", { type: "exam.save", exam });
}

async function compareShorterShift(desk: Desk): Promise<void> {
  await desk.link("Executions").click();
  await desk.link("Compare").click();
  const editor = desk.page.getByRole("region", { name: "New rules" }).getByRole("textbox");
  await expect(editor).toHaveValue(/shiftHours = 12/);
  await editor.fill((await editor.inputValue()).replace("shiftHours = 12", "shiftHours = 1"));
  await desk.button("Compare").click();
}

test("why someone is not cleared shows only once that finding is opened", async ({
  aval,
  desk,
  page,
}) => {
  await findUnfit(aval);
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1004");
  const finding = page.getByRole("button", { name: `Not cleared ${LUCIA}` });
  await expect(finding).toBeVisible();
  expect(await page.content()).not.toMatch(TELLING);
  await desk.audit();

  await finding.click();
  await expect(desk.evidence).toContainText(/Medical exam · Lúcia.*says unfit.*ResultUnfit/i);
  await desk.audit();
  await desk.evidence.getByRole("button", { name: /exam/i }).click();
  await expect(desk.dialog).toContainText(LUCIA);
});

test("a list says only not cleared, and opens the person, which auditors see", async ({
  aval,
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  await findUnfit(aval);
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.button("Pre-check the day").click();
  await desk.scrollTo(permits.row("WP-1004"));
  await expect(permits.row("WP-1004")).toContainText(`${LUCIA}: Not cleared.`);
  expect(await page.content()).not.toMatch(TELLING);

  await desk.audit();
  await permits.row("WP-1004").getByRole("button", { name: "Open their records" }).click();
  await expect(page.getByRole("dialog", { name: LUCIA })).toContainText("Unfit");
  await desk.audit();
  await desk.button("Close").click();
  await desk.button("Sign out").click();

  await desk.enterAs("Dora Queiroz");
  await desk.link("People").click();
  await desk.link(LUCIA).click();
  expect(await permits.download("Export all held on this person")).toContain("UNFIT");
  await desk.audit();
  await desk.link("Executions").click();
  await desk.link("Activity").click();
  await page.getByLabel("Kind").selectOption("Health data");
  await expect(page.getByRole("listitem").filter({ hasText: "Health data" })).toContainText([
    /Dora/,
    /Ana/,
  ]);
  await desk.audit();
});

test("a comparison says which rules it could not try, and keeps health closed", async ({
  aval,
  desk,
  page,
}) => {
  const result = page.getByRole("region", { name: "Comparison" });
  await findUnfit(aval);
  await aval.as("ana", "check", "WP-1004");
  await aval.as("ana", "check", "WP-1001");
  await desk.enterAs("Eduardo Sá");
  await compareShorterShift(desk);
  await expect(result.getByText(/kept their recorded verdicts.*exam\.valid/)).toHaveCount(1);
  await desk.audit();

  await aval.as("edu", "user", "roles", "dora", "auditor,developer");
  await desk.button("Sign out").click();
  await desk.enterAs("Dora Queiroz");
  await compareShorterShift(desk);
  await result.getByRole("button", { name: "WP-1004" }).click();
  const row = desk.dialog.getByRole("row", { name: `Private records · ${LUCIA}` });
  await expect(row).toContainText("Not cleared");
  expect(await desk.dialog.innerHTML()).not.toMatch(TELLING);
  await row.getByText("Show why").first().click();
  await expect(row).toContainText("says unfit");
  await desk.audit();
});

test("two people erase someone, unless a permit of theirs must be kept", async ({
  aval,
  desk,
  page,
}) => {
  async function erase(id: string): Promise<void> {
    await desk.dialog.getByLabel("Employee number").fill(id);
    await desk.dialog.getByLabel("Approver's user name").fill("bruno");
    await desk.dialog.getByLabel("Approver's passphrase").fill(PASSPHRASE);
    await desk.button("Erase for good").click();
  }
  await aval.release("WP-1004");
  await aval.change("ana", {
    type: "employee.save",
    employee: { id: "900", name: "Rui Nunes", status: "ACTIVE" },
    new: true,
  });
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Privacy").click();
  await desk.button("Erase a person…").click();
  await expect(desk.dialog).toContainText("This cannot be undone.");
  await erase("EMP-107");
  await expect(desk.dialog.getByRole("alert")).toContainText(/WP-10.*\d\d\/\d\d\/\d{4}/);
  await desk.audit();
  await erase("900");
  await expect(page.getByRole("status").filter({ hasText: "of 900 are erased" })).toBeVisible();
  await desk.audit();
});
