import type { Desk } from "./support/desk";
import { FirstRun, type Officer, OFFICERS } from "./support/first-run";
import { TOKEN } from "./support/site";
import { expect, test } from "./support/test";

test.use({ demo: false });

const [RITA, HUGO] = OFFICERS;

async function second(desk: Desk, { user, passphrase }: Officer, action: string): Promise<void> {
  await desk.dialog.getByLabel("Approver's user name").fill(user);
  await desk.dialog.getByLabel("Approver's passphrase").fill(passphrase);
  await expect(desk.dialog.getByRole("radio", { name: "The printed code" })).toHaveCount(0);
  await desk.button(action).click();
}

test("a change of sources takes an approver, and nothing typed is lost", async ({
  desk,
  page,
  site,
}) => {
  await new FirstRun(page, desk).setUp();
  await desk.link("Settings").click();
  await desk.tab("Connections").click();
  await desk.button("Add a connection…").click();
  await expect(desk.dialog).toContainText("ends every check that waits for signatures");
  await desk.audit();
  await desk.dialog.getByLabel("Address").fill(site.url);
  await desk.dialog.getByLabel("Token", { exact: true }).fill(TOKEN);
  await desk.dialog.getByLabel("Gas tests").check();
  await desk.button("Connect").click();
  await second(desk, { ...HUGO, passphrase: "a wrong guess" }, "Connect");
  await expect(desk.dialog.getByLabel("Approver's passphrase")).toBeEmpty();
  await expect(desk.dialog.getByLabel("Token", { exact: true })).toHaveValue(TOKEN);
  await desk.audit();
  await second(desk, HUGO, "Connect");

  await desk.button("Disconnect…").click();
  await desk.button("Disconnect").click();
  await second(desk, HUGO, "Disconnect");
  await expect(page.getByText("No system is connected.")).toBeVisible();
});

test("an administrator's own new role takes an approver, and not the code", async ({
  desk,
  page,
}) => {
  await new FirstRun(page, desk).setUp();
  await desk.link("Settings").click();
  const own = page.getByRole("row", { name: RITA.name });
  const setApprover = async (on: boolean): Promise<void> => {
    await own.getByRole("button", { name: "Roles…" }).click();
    await desk.dialog.getByRole("checkbox", { name: /signs permits/ }).setChecked(on);
    await desk.button("Save roles").click();
  };
  await setApprover(false);
  await expect(desk.dialog).toHaveCount(0);
  await setApprover(true);
  await expect(desk.dialog).toContainText("The recovery code will not do.");
  await second(desk, HUGO, "Save roles");
  await expect(own).toContainText("Approver");
});

test("another approver confirms an account that the recovery code reset", async ({
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  const code = await run.setUp();
  const hugo = { ...HUGO, passphrase: "hugo's next phrase" };
  await desk.button("Sign out").click();
  await desk.button("I forgot my passphrase").click();
  await page.getByLabel("Recovery code").fill(code);
  await page.getByLabel("User name").fill(hugo.user);
  await run.typeTwice("New passphrase", hugo.passphrase);
  await desk.button("Reset account").click();
  await run.keepCode("Go on to sign in");
  await run.signIn(RITA);
  await page.getByRole("link", { name: /^Inbox/ }).click();

  const warning = desk.inbox.getByText(`the account of ${hugo.name}`);
  await expect(desk.inbox).toContainText("same disk");
  await expect(desk.button("Confirm…")).toHaveCount(1);
  await desk.audit();
  await warning.getByRole("button").click();
  await second(desk, hugo, "Confirm account");
  await expect(desk.dialog.getByRole("alert")).toContainText("Another approver must confirm");
  await desk.audit();
  await second(desk, RITA, "Confirm account");
  await expect(desk.dialog).toHaveCount(0);
  await expect(warning).toHaveCount(0);
});

test("an officer whom an administrator adds alone waits for an approver", async ({
  desk,
  page,
}) => {
  await new FirstRun(page, desk).setUp();
  await desk.link("Settings").click();
  await desk.button("Add an account…").click();
  await desk.dialog.getByLabel("Full name").fill("Olga Prado");
  await desk.dialog.getByLabel("User name").fill("olga");
  await desk.dialog.getByRole("checkbox", { name: /signs permits/ }).uncheck();
  await new FirstRun(page, desk).typeTwice("Passphrase", "olga's own phrase");
  await desk.button("Add account").click();
  const row = page.getByRole("row", { name: "Olga Prado" });
  await expect(row).toContainText("Unconfirmed");
  await expect(page.getByText("They see no health data until")).toBeVisible();
  await desk.audit();

  await page.getByRole("link", { name: /^Inbox/ }).click();
  await desk.audit();
  await desk.inbox.getByText("the account of Olga Prado").getByRole("button").click();
  await desk.audit();
  await second(desk, HUGO, "Confirm account");
  await expect(desk.dialog).toHaveCount(0);
  await desk.link("Settings").click();
  await expect(row).not.toContainText("Unconfirmed");
});
