import { expect, test } from "./support/test";

test.use({ demo: false });

test("the first run leads into the demo, labelled as one", async ({ desk, page }) => {
  await expect(page.getByRole("heading", { name: "Welcome to Aval" })).toBeVisible();
  await desk.audit();

  await page.getByRole("button", { name: "Try the demo" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(6);
  await desk.audit();

  await desk.enterAs("Ana Ribeiro");
  await expect(page.getByRole("banner").getByText("DEMO", { exact: true })).toBeVisible();
  await expect(desk.inbox.getByRole("heading")).toHaveText(["Not checked"]);
  await expect(desk.inbox.getByRole("link")).toHaveCount(9);
  await desk.audit();
});

test("a site is set up with its first administrator, and stands beside the demo", async ({
  desk,
  page,
}) => {
  await page.getByRole("button", { name: "Set up my site" }).click();
  await page.getByLabel("Site name").fill("Refinaria São João");
  await expect(page.getByLabel("Short name")).toHaveValue("refinaria-sao-joao");
  await page.getByLabel("Time zone").selectOption("America/Sao_Paulo");
  await page.getByLabel("Full name").fill("Rita Lopes");
  await page.getByLabel("User name").fill("rita");
  await page.getByLabel("Passphrase", { exact: true }).fill("short");
  await page.getByLabel("Repeat the passphrase").fill("shirt");
  await desk.button("Create the site").click();
  await expect(page.getByText("The two passphrases differ.")).toBeVisible();

  await page.getByLabel("Repeat the passphrase").fill("short");
  await desk.button("Create the site").click();
  await expect(page.getByRole("alert")).toContainText(/passphrase/i);
  await desk.audit();

  await page.getByLabel("Passphrase", { exact: true }).fill("a longer phrase");
  await page.getByLabel("Repeat the passphrase").fill("a longer phrase");
  await desk.button("Create the site").click();
  await expect(page.getByRole("heading", { name: "Sign in to Refinaria São João" })).toBeVisible();

  await desk.button("Try the demo").click();
  await expect(page.getByRole("button", { name: "Ana Ribeiro" })).toBeVisible();
  await page.getByLabel("Site").selectOption({ label: "Refinaria São João" });
  await desk.audit();

  await page.getByLabel("User name").fill("rita");
  await page.getByLabel("Passphrase").fill("a longer phrase");
  await desk.button("Sign in").click();
  await expect(page.getByRole("banner").getByText("LIVE")).toBeVisible();
  await expect(page.getByText("No system is connected.")).toBeVisible();
  await desk.audit();

  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(
    page.getByRole("heading", { name: "Your account does not read permits" }),
  ).toBeVisible();
  await desk.audit();
});
