import { expect, test } from "./support/test";

test.beforeEach(async ({ desk }) => {
  await desk.enterAs("Ana Ribeiro");
});

test("a request in Portuguese checks the permit, and its messages can be read", async ({
  desk,
  page,
}) => {
  const panel = page.getByRole("tabpanel");
  await desk.ask("Verifique se a PT WP-1001 pode ser liberada");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("WP-1001");
  await expect(desk.headline).toHaveText("Ready for release");

  await desk.tab("Messages").click();
  const request = panel
    .getByRole("listitem")
    .filter({ hasText: /Training Request · training\.validate/ });
  await expect(request).toContainText("Supervisor");
  await expect(request).toContainText("Sent › Delivered");
  await expect(request.getByText("Correlation")).toBeHidden();
  await request.getByText("Technical details").click();
  await expect(request.getByText("Correlation")).toBeVisible();
  await desk.audit();

  await desk.tab("History").click();
  await expect(panel).toContainText("“Verifique se a PT WP-1001 pode ser liberada”");
  await expect(panel).toContainText("Found by");
});

test("a question about one person is answered with evidence, and nothing to sign", async ({
  desk,
  page,
}) => {
  await desk.ask("is EMP-104's NR-35 valid?");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("NR-35");
  await expect(page.getByRole("rowheader")).toContainText("EMP-104");
  await expect(desk.evidence).toContainText("Certificates");
  await expect(page.getByRole("tab")).toHaveText(["Answer", "Plan", "Messages", "History"]);
  await expect(desk.verdict.getByRole("button")).toHaveCount(0);
  await expect(desk.verdict).toContainText("Sebastião Gonçalves's NR-35 is valid until");
  await expect(desk.inbox.getByRole("heading")).toHaveText(["To be checked"]);
  await expect(page.getByRole("tabpanel")).toContainText("Monitor: The NR-35 certificate");
  await desk.audit();
});

test("an example asks who is cleared, and the plan folds the fan-out", async ({ desk, page }) => {
  const panel = page.getByRole("tabpanel");
  await desk.askBox.click();
  await desk.audit();
  await page.getByRole("option", { name: "Who is cleared for work at height tomorrow?" }).click();
  await desk.askBox.press("Enter");
  await expect(panel.getByRole("row").nth(1)).toContainText("Yes");
  await expect(panel.getByRole("row").last()).not.toContainText("Yes");

  await panel.getByLabel("Find a person").fill("vitor");
  await panel.getByRole("button", { name: "Vítor Assunção" }).click();
  await expect(desk.evidence).toContainText(/Fails.*Vítor Assunção/);
  await desk.audit();

  await desk.tab("Plan").click();
  await panel.getByRole("button", { name: /× \d+/ }).first().click();
  await desk.audit();
  await desk.evidence.getByRole("button", { name: "EMP-104" }).click();
  await expect(desk.evidence).toContainText("employee:EMP-104");
});

test("an ambiguous request is asked back, and answered in the same box", async ({ desk, page }) => {
  const question = page.getByRole("search").getByRole("alert");
  await desk.ask("is EMP-104's training valid?");
  await expect(question).toContainText("NR-35");
  await expect(desk.askBox).toHaveValue("is EMP-104's training valid?");
  await expect(desk.askBox).toBeFocused();
  await desk.audit();

  await desk.ask("NR-35");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("NR-35");
  await expect(page.getByRole("rowheader")).toContainText("EMP-104");
  await expect(question).toHaveCount(0);

  await desk.ask("is EMP-201's training valid?");
  await expect(question).toContainText("Which course");
  await desk.askBox.press("Escape");
  await desk.ask("the NR-35");
  await expect(question, "the dismissed question is forgotten").toContainText("Which person");
});

test("what needs no execution is looked up, and leads to its permit or person", async ({
  desk,
  page,
}) => {
  await desk.ask("por que a PT 1007 está bloqueada?");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Is WP-1007 blocked?");
  await expect(page.getByRole("list", { name: "What is in the way" })).toContainText("NR-35");
  await expect(desk.link("Open permit")).toBeVisible();
  await desk.audit();

  await desk.ask("who has an expired certificate?");
  await expect(desk.headline).toHaveText("1 person");
  await desk.audit();
  await page.getByRole("link", { name: "Vítor Assunção" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Vítor Assunção");
});
