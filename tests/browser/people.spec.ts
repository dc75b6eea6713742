import { daysAgo, People } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test("a contractor is added, and their exam recorded, corrected and withdrawn", async ({
  desk,
  page,
}) => {
  const people = new People(page, desk);
  const permits = new Permits(page, desk);
  const { form } = permits;
  const exams = people.section("Medical exams");
  await desk.enterAs("Ana Ribeiro");
  await desk.link("People").click();
  await expect(people.row("Inês Figueiró")).toBeVisible();
  await desk.audit();

  await desk.button("Add a person…").click();
  await form.getByLabel("Full name").fill("=Tiago <b>Reis</b>");
  await form.getByLabel("Employee number").fill("104");
  await form.getByLabel("Employer").fill("Andaimes Sul");
  await desk.button("Add to absences").click();
  await people.typeDay("First day", daysAgo(90));
  await people.typeDay("Last day", daysAgo(80));
  await desk.button("Save person").click();
  await expect(form.getByRole("alert")).toHaveText("Choose one.");
  await desk.audit();
  await permits.answer("Illness or injury", "Yes");
  await permits.submit("Save person");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("=Tiago <b>Reis</b>");
  await expect(people.section("Employment")).toContainText("ANDAIMES-SUL/104");

  await desk.button("Record medical exam…").click();
  await people.typeDay("Exam date", daysAgo(10));
  await form.getByLabel("Fit", { exact: true }).check();
  await form.getByLabel("Work at height").check();
  await people.typeDay("Stated expiry", "15");
  await desk.button("Save exam").click();
  await expect(form.getByRole("alert")).toContainText("Type the whole date");
  await desk.audit();
  await people.typeDay("Stated expiry", daysAgo(-5));
  await permits.submit("Save exam");
  await expect(exams).toContainText("Work at height");
  await desk.audit();

  await desk.link("All people").click();
  await page.getByLabel("Only what has ended").check();
  await page.getByLabel("Name, number or employer").fill("andaimes");
  await expect(people.matrix.getByRole("rowheader")).toHaveText([/Tiago/]);
  await expect(people.row("Tiago").getByRole("button")).toHaveText(/^Ends /);
  expect(await permits.download("Export CSV")).toContain("'=Tiago");

  await people.row("Tiago").getByRole("link").click();
  await desk.button("Correct…").click();
  await form.getByLabel("Unfit").check();
  await permits.submit("Save exam");
  await expect(exams).toContainText("Unfit");
  await expect(exams).not.toContainText("Work at height");
  await desk.button("Withdraw…").click();
  await form.getByLabel("Reason").fill("It was someone else's");
  await permits.submit("Withdraw");
  await expect(exams).toContainText("No exam is on file.");

  await desk.link("All people").click();
  await expect(page.getByLabel("Name, number or employer")).toHaveValue("andaimes");
  await page.getByLabel("Only what has ended").uncheck();
  await people.row("Tiago").getByRole("button", { name: "None" }).click();
  await desk.audit();
  await desk.button("Record medical exam…").click();
  await expect(form).toContainText("ANDAIMES-SUL/104");
});

test("an auditor reads people, and is offered no change", async ({ desk, page }) => {
  await desk.enterAs("Dora Queiroz");
  await desk.link("People").click();
  await desk.link("Inês Figueiró").click();
  await expect(page.getByRole("region", { name: "Certificates" })).toContainText("NR-35");
  await expect(page.getByRole("main").getByRole("button")).toHaveText([/^Export all held/]);
});
