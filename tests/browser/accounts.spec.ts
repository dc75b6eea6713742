import { FirstRun } from "./support/first-run";
import { PASSPHRASE } from "./support/installation";
import { expect, test } from "./support/test";

const NINA = { name: "Nina Rocha", user: "nina", number: "EMP-200", passphrase: "nina's phrase" };

test("making or resetting an approver takes another approver, or the code", async ({
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  const nina = page.getByRole("row", { name: NINA.name });
  async function second(action: string, passphrase = PASSPHRASE): Promise<void> {
    await desk.dialog.getByLabel("Approver's user name").fill("bruno");
    await desk.dialog.getByLabel("Approver's passphrase").fill(passphrase);
    await desk.button(action).click();
  }

  await desk.enterAs("Eduardo Sá");
  await desk.button("Add an account…").click();
  await run.fillAccount(NINA);
  await desk.button("Add account").click();
  await expect(desk.dialog.getByRole("alert")).toContainText("cannot do this alone");
  await second("Add account", "not Bruno's");
  await expect(desk.dialog.getByLabel("Approver's passphrase")).toBeEmpty();
  await desk.audit();
  await second("Add account");
  await expect(nina).toContainText("Safety officer · Approver");
  await desk.audit();

  await desk.button("New recovery code…").click();
  await desk.button("Make a new code").click();
  await second("Make a new code");
  await expect(run.sheet).toBeVisible();
  await desk.audit();
  const code = await run.keepCode("Close");

  await nina.getByRole("button", { name: "Reset…" }).click();
  await run.typeTwice("New passphrase", "nina's next phrase");
  await desk.button("Reset account").click();
  await desk.dialog.getByLabel("The printed code").check();
  await desk.dialog.getByLabel("Recovery code").fill(code);
  await desk.button("Reset account").click();
  await expect(page.getByText("Nina Rocha can sign in with the new passphrase.")).toBeVisible();

  await desk.button("Sign out").click();
  await run.signIn(NINA);
  await expect(page.getByRole("alert")).toContainText(/passphrase/i);
  await run.signIn({ ...NINA, passphrase: "nina's next phrase" });
  await expect(page.getByRole("banner")).toContainText(NINA.name);
});

test("an administrator alone takes a role away and disables an account", async ({ desk, page }) => {
  const run = new FirstRun(page, desk);
  const carla = page.getByRole("row", { name: "Carla Menezes" });
  await desk.enterAs("Eduardo Sá");
  await carla.getByRole("button", { name: "Roles…" }).click();
  await desk.dialog.getByLabel("Approver").uncheck();
  await desk.button("Save roles").click();
  await expect(desk.dialog).toHaveCount(0);
  await expect(carla).not.toContainText("Approver");
  await carla.getByRole("button", { name: "Disable…" }).click();
  await desk.button("Disable account").click();
  await expect(carla).toContainText("Disabled");

  await desk.button("Sign out").click();
  await run.signIn({ user: "carla", passphrase: PASSPHRASE });
  await expect(page.getByRole("alert")).toBeVisible();
});

test("an officer changes her own passphrase, and sees no other settings", async ({
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Settings").click();
  await expect(page.getByRole("tab")).toHaveText(["My account"]);
  await desk.audit();
  await desk.button("Change my passphrase…").click();
  await desk.dialog.getByLabel("Present passphrase").fill(PASSPHRASE);
  await run.typeTwice("New passphrase", "only Ana knows");
  await desk.button("Change passphrase").click();
  await expect(page.getByText("Your passphrase has been changed.")).toBeVisible();
  await run.signIn({ user: "ana", passphrase: "only Ana knows" });
  await expect(page.getByRole("banner")).toContainText("Ana Ribeiro");
});
