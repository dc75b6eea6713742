import { expect, test } from "./support/test";

test.beforeEach(async ({ desk }) => {
  await desk.enterAs("Ana Ribeiro");
});

test("a blocked permit says why first, and offers no signature", async ({ desk, page }) => {
  await desk.check("WP-1007");
  await expect(desk.headline).toHaveText("Blocked");
  await expect(desk.verdict.getByRole("button")).toHaveText(["Check again"]);
  await expect(page.getByRole("tabpanel").getByRole("button").first()).toContainText(
    /^Fails.*NR-35 35\.4\.2/,
  );
  await expect(desk.evidence).toContainText("NR-35");
  await expect(desk.item("WP-1007")).toContainText("NR-35");
  await desk.audit();
});

test("a missing reading is unknown, never healthy", async ({ desk, page }) => {
  await desk.check("WP-1008");
  await expect(desk.headline).toHaveText("Blocked");
  await expect(page.getByRole("tabpanel").getByRole("button").first()).toContainText(/^Unknown/);
  await expect(page.getByRole("button", { name: /^CO no reading/ })).toContainText("Unknown");
  await desk.audit();
});

test("a checked permit stays in sight in the inbox", async ({ desk }) => {
  await desk.check("WP-1009");
  await expect(desk.item("WP-1009")).toContainText(/conflict/i);
  await expect(desk.item("WP-1009")).toBeInViewport();
});

test("an unknown permit fails, and says which", async ({ desk, page }) => {
  await desk.askBox.fill("WP-9999");
  await desk.audit();
  await page.getByRole("option", { name: "WP-9999" }).click();
  await desk.button("Check now").click();
  await expect(desk.verdict).toHaveAttribute("data-tone", "FAILED");
  await expect(desk.verdict).toContainText("WP-9999");
  await desk.audit();
});

test("picking a finding shows its evidence and marks its call", async ({ desk, page }) => {
  await desk.check("WP-1002");
  await page.getByRole("button", { name: /training.*Paulo D'Ávila/i }).click();
  await expect(desk.evidence).toContainText("NR-33");
  await expect(desk.evidence).toContainText("Ana Ribeiro");
  await expect(desk.evidence.getByRole("heading").nth(1)).toContainText("Certificates");
  const marked = desk.calls.getByRole("row", {
    name: "training.search, evidence for the picked finding",
  });
  await expect(marked).toBeInViewport();

  await marked.click();
  await expect(desk.evidence.getByText('"arguments"')).toBeHidden();
  await desk.evidence.getByText("Technical details").click();
  await expect(desk.evidence.getByText('"arguments"')).toContainText("EMP-103");
  await desk.audit();
});

test("the tabs show the permit, the plan and the history", async ({ desk, page }) => {
  const panel = page.getByRole("tabpanel");
  await desk.check("WP-1002");
  await expect(desk.headline).toHaveText("Ready for release");

  await page.getByRole("tab", { name: "Permit" }).click();
  await expect(panel).toContainText("TQ-12-IN, TQ-12-OUT");
  await expect(panel.getByRole("rowheader")).toHaveText(["top", "bottom"]);
  await desk.audit();

  await page.getByRole("tab", { name: "Plan" }).click();
  await expect(panel.getByRole("button")).toHaveCount(9);
  await expect(panel.locator(".react-flow__edge")).toHaveCount(13);
  await expect(panel.getByRole("button", { name: /^Field/ })).toBeVisible();
  await panel.getByRole("button", { name: /^Training/ }).click();
  await expect(desk.evidence).toContainText("training.search");
  await desk.audit();

  await page.getByRole("tab", { name: "History" }).click();
  await expect(panel.getByRole("listitem").first()).toContainText("Ana Ribeiro");
  await desk.audit();
});

test("a gas test that runs out while waiting is called out", async ({ desk, page }) => {
  await desk.check("WP-1002");
  await expect(page.getByRole("tabpanel")).toContainText("The gas test at “top” holds until");
  for (let step = 0; step < 4; step += 1) {
    await page.keyboard.press("Shift");
    await page.clock.fastForward("08:00");
  }
  await expect(page.getByRole("tabpanel")).toContainText("The gas test at “top” ran out");
  await expect(desk.item("WP-1002")).toContainText("Time ran out");
  await desk.audit();
});
