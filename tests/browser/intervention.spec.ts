import { expect, test } from "./support/test";

test.beforeEach(async ({ desk, site }) => {
  await desk.enterAs("Eduardo Sá");
  await desk.connect(site.url);
  await desk.button("Sign out").click();
  await desk.enterAs("Ana Ribeiro");
  site.silent = /\/trainings$/;
  await desk.check("WP-1001");
  await desk.calls.getByRole("row", { name: /^Training/ }).click();
});

test("a person takes over a task held by a silent source, and their pass releases nothing", async ({
  desk,
  page,
}) => {
  await desk.button("Take over…").click();
  await expect(desk.dialog).toContainText("so it releases nothing");
  await desk.dialog.getByLabel("Your verdict").selectOption("Passes");
  await desk.button("Take over").click();
  await expect(desk.dialog).toContainText("Fill this in.");
  await desk.dialog.getByLabel("Reason").fill("I have the certificates on paper.");
  await desk.button("Take over").click();

  await expect(desk.headline).toHaveText("Blocked");
  await expect(desk.evidence).toContainText("Ana Ribeiro");
  await expect(desk.button("Take over…")).toHaveCount(0);
  await expect(page.getByRole("tabpanel")).toContainText("I have the certificates on paper.");
  await desk.audit();
});

test("revoking a task asks first, and blocks the permit", async ({ desk }) => {
  await desk.button("Revoke…").click();
  await expect(desk.button("Go back")).toBeFocused();
  await desk.button("Revoke").click();
  await expect(desk.headline).toHaveText("Blocked");
  await expect(desk.evidence).toContainText("Revoked");
  await desk.audit();
});

test("a person who takes over too late is told so", async ({ desk, site }) => {
  await desk.button("Take over…").click();
  await desk.dialog.getByLabel("Reason").fill("The source is silent.");
  await desk.audit();
  site.hangUp();
  await expect(desk.headline).toHaveText("Blocked");
  await desk.button("Take over").click();
  await expect(desk.dialog.getByRole("alert")).toBeVisible();
});
