import { FirstRun, OFFICERS } from "./support/first-run";
import { expect, test } from "./support/test";

test.use({ demo: false });

test("the first run leads into the demo, labelled as one", async ({ desk, page }) => {
  await expect(page.getByRole("heading", { name: "Welcome to Aval" })).toBeVisible();
  await desk.audit();

  await page.getByRole("button", { name: "Try the demo" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(8);
  await desk.audit();

  await desk.enterAs("Ana Ribeiro");
  await expect(page.getByRole("banner").getByText("DEMO", { exact: true })).toBeVisible();
  await expect(desk.inbox.getByRole("heading")).toHaveText(["To be checked", "Recent"]);
  await expect(desk.item("WP-1013")).toBeAttached();
  await desk.link("Board").click();
  await expect(page.getByRole("region", { name: "Who is inside" })).toContainText("inside since");
  await desk.audit();
});

test("set-up catches slips, warns of too few signers, and leads to the import", async ({
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  const [rita, hugo] = OFFICERS;
  await run.nameSite();
  await expect(page.getByLabel("Short name")).toHaveValue("refinaria-sao-joao");
  await desk.audit();
  await run.next();

  await run.fillAccount({ ...rita, user: "Rita L", passphrase: "short" });
  await page.getByLabel("Repeat the passphrase").fill("shirt");
  await run.next();
  for (const complaint of ["Use lower-case letters", "too short", "The two passphrases differ."])
    await expect(page.getByText(complaint)).toBeVisible();
  await desk.audit();
  await run.fillAccount(rita);
  await run.next();

  await expect(page.getByRole("status")).toContainText("Only one person can sign.");
  await desk.button("Add an account…").click();
  await run.fillAccount({ ...hugo, number: "7" });
  await desk.button("Add account").click();
  await expect(desk.dialog).toContainText("Rita Lopes has this number.");
  await desk.audit();
  await desk.dialog.getByLabel("Employee number").fill(hugo.number);
  await desk.button("Add account").click();
  await expect(page.getByRole("status")).toContainText("Two people can sign.");
  await desk.audit();
  await run.next();

  await run.fillAreas();
  await desk.audit();
  await desk.button("Create the site").click();
  await expect(run.sheet).toContainText("opens the site's backups. It cannot sign");
  await expect(desk.button("Go on to import people")).toBeDisabled();
  await desk.audit();
  await page.emulateMedia({ media: "print" });
  await expect(run.sheet).toBeVisible();
  await expect(page.getByRole("heading")).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  await run.keepCode("Go on to import people");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Import spreadsheets");
  await expect(page.getByRole("banner").getByText("LIVE")).toBeVisible();
  await desk.link("Board").click();
  await desk.button("Areas and alarms…").click();
  await expect(page.getByRole("group", { name: "Workshop" })).toContainText("Next to: Tank farm");
  await desk.button("Close").click();

  await desk.button("Sign out").click();
  await desk.button("Try the demo").click();
  await expect(page.getByRole("button", { name: "Ana Ribeiro" })).toBeVisible();
  await page.getByLabel("Site").selectOption({ label: "Refinaria São João" });
  await run.signIn(hugo);
  await expect(page.getByRole("banner")).toContainText("Hugo Prado");
});

test("the recovery code resets an account once, and gives the next", async ({ desk, page }) => {
  const run = new FirstRun(page, desk);
  const rita = { ...OFFICERS[0], passphrase: "one she remembers" };
  async function recover(code: string): Promise<void> {
    await desk.button("I forgot my passphrase").click();
    await page.getByLabel("Recovery code").fill(code);
    await page.getByLabel("User name").fill(rita.user);
    await run.typeTwice("New passphrase", rita.passphrase);
    await desk.button("Reset account").click();
  }

  const code = await run.setUp();
  await desk.button("Sign out").click();
  await desk.audit();
  await recover(code);
  expect(await run.keepCode("Go on to sign in")).not.toBe(code);

  await recover(code);
  await expect(page.getByRole("alert")).toBeVisible();
  await desk.audit();
  await desk.button("Go back").click();
  await run.signIn(rita);
  await expect(page.getByRole("banner")).toContainText("Rita Lopes");
});
