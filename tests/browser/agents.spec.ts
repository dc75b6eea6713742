import { expect, test } from "./support/test";

test("the registry shows contracts, and measures once there is work to measure", async ({
  aval,
  desk,
  page,
}) => {
  const row = page.getByRole("row", { name: /^Training \d/ });
  const agent = page.getByRole("region", { name: "Training" });
  await desk.enterAs("Eduardo Sá");
  await page.getByRole("link", { name: "Agents" }).click();
  await expect(row).toContainText("No data");
  await expect(row).not.toContainText("%");

  await row.getByRole("button").press("Enter");
  await expect(agent).toContainText("training.search");
  await expect(agent.getByRole("row", { name: /^Certificates/ }).first()).toContainText(
    /Internal|Confidential/,
  );
  await desk.audit();

  await aval.as("ana", "check", "WP-1007");
  await expect(row).toContainText("100%");
  await desk.tab("Measures").click();
  await expect(agent.getByRole("row", { name: /Reported in time/ })).toContainText("1 of 1");
  await desk.audit();

  await desk.tab("Costs").click();
  await expect(page.getByRole("tabpanel")).toContainText("Nothing has been spent");
  await desk.tab("Dead letters").click();
  await expect(page.getByRole("tabpanel")).toContainText("No dead letters");
  await desk.audit();
});

test("a disabled agent blocks a check until it is enabled again", async ({ aval, desk, page }) => {
  const row = page.getByRole("row", { name: /^Training \d/ });
  await desk.enterAs("Eduardo Sá");
  await page.getByRole("link", { name: "Agents" }).click();
  await row.click();
  await desk.button("Disable…").click();
  await desk.button("Disable").click();
  await expect(desk.dialog).toContainText("Fill this in.");
  await desk.audit();
  await desk.dialog.getByLabel("Reason").fill("It misreads refreshers.");
  await desk.button("Disable").click();
  await expect(row).toContainText("Disabled");
  await expect(page.getByRole("region", { name: "Training" })).toContainText("misreads refreshers");
  await desk.audit();
  expect((await aval.as("ana", "check", "WP-1001")).state).toBe("BLOCKED");

  await desk.button("Enable").click();
  await expect(row).not.toContainText("Disabled");
  expect((await aval.as("ana", "check", "WP-1001")).state).toBe("WAITING_APPROVAL");
});

test("a developer who can do nothing else lands on the agents, and cannot disable one", async ({
  aval,
  desk,
  page,
}) => {
  await aval.as("edu", "user", "roles", "dora", "developer");
  await desk.enterAs("Dora Queiroz");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Agents");
  await expect(page.getByRole("table", { name: "Registry" })).toBeVisible();
  await expect(desk.button("Disable…")).toHaveCount(0);
  await desk.audit();
});
