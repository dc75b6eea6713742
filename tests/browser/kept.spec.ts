import type { Page } from "@playwright/test";

import type { Desk } from "./support/desk";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

const KEPT = "Kept from what you typed earlier";

async function lock(page: Page): Promise<void> {
  await page.clock.fastForward("10:30");
  await expect(page.getByText("The screen locked after 10 idle minutes.")).toBeVisible();
}

async function escape(desk: Desk): Promise<void> {
  await desk.page.keyboard.press("Escape");
  await expect(desk.dialog).toHaveCount(0);
}

test("a reading outlives Escape and the lock, for its permit and its tester only", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  const oxygen = form.getByLabel("O₂ (%)");
  async function openForm(permit: string): Promise<void> {
    await permits.open(permit);
    await desk.button("Record gas test…").click();
  }

  await desk.enterAs("Ana Ribeiro");
  await openForm("WP-1002");
  await oxygen.fill("20.7");
  await escape(desk);
  await openForm("WP-1003");
  await expect(oxygen).toBeEmpty();
  await form.getByLabel("LEL (%)").fill("3");

  await lock(page);
  expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
  await desk.enterAs("Bruno Tavares");
  await openForm("WP-1002");
  await expect(oxygen).toBeEmpty();
  await expect(page.getByText("What you were typing is kept.")).toHaveCount(0);
  await escape(desk);
  await desk.button("Sign out").click();

  await desk.enterAs("Ana Ribeiro");
  await desk.link("Gas test for WP-1002").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("WP-1002");
  await desk.button("Record gas test…").click();
  await expect(oxygen).toHaveValue("20.7");
  await expect(form).toContainText(KEPT);
  await expect(form.getByLabel("Taken just now")).not.toBeChecked();
  await expect(form.getByRole("group", { name: "Taken at" })).toBeVisible();
  await desk.audit();
  await desk.button("Discard it").click();
  await expect(oxygen).toBeEmpty();
  await expect(form.getByLabel("Taken just now")).toBeChecked();
  await desk.button("Go back").click();
  await expect(desk.link("Gas test for WP-1002")).toHaveCount(0);
  await expect(desk.link("Gas test for WP-1003")).toBeVisible();

  await desk.button("Sign out").click();
  await desk.enterAs("Ana Ribeiro");
  await openForm("WP-1003");
  await expect(form.getByLabel("LEL (%)")).toBeEmpty();
});

test("edited rules and a sandbox outlive the lock, and no secret does", async ({ desk, page }) => {
  const editor = page.getByRole("region", { name: "New rules" }).getByRole("textbox");
  const passphrase = desk.dialog.getByLabel("Passphrase", { exact: true });
  const token = desk.dialog.getByLabel("Token", { exact: true });
  await desk.enterAs("Eduardo Sá");
  await desk.button("Add an account…").click();
  await desk.dialog.getByLabel("User name").fill("nina");
  await passphrase.fill("nina's phrase");
  await escape(desk);
  await desk.button("Add an account…").click();
  await expect(desk.dialog.getByLabel("User name")).toHaveValue("nina");
  await expect(passphrase).toBeEmpty();
  await desk.button("Go back").click();

  await desk.tab("Connections").click();
  await desk.button("Add a connection…").click();
  await desk.dialog.getByLabel("Address").fill("https://records.example");
  await token.fill("a token");
  await escape(desk);
  await desk.button("Add a connection…").click();
  await expect(desk.dialog.getByLabel("Address")).toHaveValue("https://records.example");
  await expect(token).toBeEmpty();
  await desk.button("Go back").click();

  await desk.link("Executions").click();
  await desk.link("Compare").click();
  await editor.fill((await editor.inputValue()).replace("shiftHours = 12", "shiftHours = 4"));
  await desk.link("Simulator").click();
  await desk.tab("Sandbox").click();
  await desk.button("New sandbox…").click();
  await desk.button("Copy and run").click();
  await desk.button("Move the clock…").click();
  await desk.button("Add step").click();
  const steps = page
    .getByRole("region", { name: "Steps" })
    .getByRole("button", { name: /^Remove/ });
  await expect(desk.dialog).toHaveCount(0);
  const count = await steps.count();
  expect(count).toBeGreaterThan(0);

  await lock(page);
  await desk.enterAs("Eduardo Sá");
  await desk.link("Edits to the rules").click();
  await expect(editor).toHaveValue(/shiftHours = 4\b/);
  await desk.link("Your sandbox").click();
  await expect(steps).toHaveCount(count);
});
