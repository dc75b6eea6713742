import { expect, test } from "./support/test";

test("an auditor narrows a search, returns to it, and takes it away", async ({
  aval,
  desk,
  page,
}) => {
  const released = await aval.release("WP-1002");
  const blocked = await aval.as("ana", "check", "WP-1007");
  await aval.as("ana", "check", "WP-1001");
  const rows = page.getByRole("table").getByRole("rowgroup").getByRole("row");
  await desk.enterAs("Dora Queiroz");
  await desk.link("Executions").click();
  await expect(rows).toHaveText([
    /WP-1001/,
    /WP-1007.*Blocked/,
    /WP-1002.*Released.*Bruno Tavares/,
  ]);
  await desk.audit();

  await page.getByRole("combobox", { name: "Approver" }).selectOption("bruno");
  await expect(rows).toHaveText([/WP-1002/]);
  await expect(page).toHaveURL(/approver=bruno/);
  await rows.getByRole("link", { name: "WP-1002" }).click();
  await expect(desk.headline).toHaveText("Released");
  await desk.button("Go back").click();
  await expect(rows).toHaveText([/WP-1002/]);
  const table = await desk.export("Table (CSV)");
  expect(table).toContain("WP-1002");
  expect(table).not.toContain("WP-1007");

  await page.getByRole("textbox", { name: "Permit" }).fill("wp-1007");
  await expect(page.getByText("No execution matches")).toBeVisible();
  await desk.button("Clear filters").click();
  await page
    .getByRole("group", { name: "To", exact: true })
    .getByRole("spinbutton")
    .first()
    .click();
  await page.keyboard.type("31012020");
  await expect(page).toHaveURL(/to=2020-01-31/);
  await expect(page.getByText("No execution matches")).toBeVisible();
  await desk.button("Clear filters").click();

  await page.getByRole("checkbox", { name: "WP-1007" }).check();
  const pack = await desk.export("Audit pack");
  expect(pack).toContain(blocked.executionId);
  expect(pack).not.toContain(released.executionId);
  const withHealth = await desk.export("Audit pack", async () => {
    await desk.dialog.getByLabel("Include health data").check();
    await expect(desk.dialog).toContainText("It is not encrypted.");
    await desk.audit();
  });
  expect(withHealth.length).toBeGreaterThan(pack.length);
});

test("an officer reads a permit's timeline, and is offered no audit", async ({
  aval,
  desk,
  page,
}) => {
  await aval.release("WP-1002");
  await desk.enterAs("Ana Ribeiro");
  await desk.open("WP-1002");
  await expect(desk.link("Replay")).toHaveCount(0);
  await desk.link("Timeline").click();
  await expect(page.getByRole("list", { name: "Timeline of WP-1002" })).toContainText(
    "Bruno Tavares",
  );
  await expect(page.getByRole("definition").first()).toHaveText("requested → released");
  await desk.audit();
  const sheet = await desk.export("Spreadsheet (XLSX)", () =>
    expect(desk.dialog.getByRole("radio")).toHaveCount(2),
  );
  expect(sheet).toMatch(/^PK/);

  await desk.link("Executions").click();
  await expect(page.getByRole("navigation", { name: "Executions" }).getByRole("link")).toHaveText([
    "Search",
    "Verify",
  ]);
});

test("an administrator sees refusals and changes, but no execution", async ({
  aval,
  desk,
  page,
}) => {
  await expect(aval.as("dora", "check", "WP-1001")).rejects.toThrow();
  await aval.as("edu", "user", "roles", "bruno", "auditor");
  const lines = page.getByRole("list", { name: "Activity" }).getByRole("listitem");
  await desk.enterAs("Eduardo Sá");
  await desk.link("Executions").click();
  await expect(desk.link("Search")).toHaveCount(0);
  await desk.link("Activity").click();
  await expect(lines.first()).toContainText(/Administration.*Bruno/i);
  await desk.audit();

  await page.getByRole("combobox", { name: "Kind" }).selectOption("Refusal");
  await expect(lines).toHaveText([/Refusal.*Dora/i]);
  await page.getByLabel("User name").fill("ana");
  await expect(
    page.getByText("No refusal, administrative change or showing of health data matches."),
  ).toBeVisible();
});
