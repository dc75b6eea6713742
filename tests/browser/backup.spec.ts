import { randomBytes } from "node:crypto";
import { join } from "node:path";

import type { FileChooser, Page } from "@playwright/test";

import { watchCalls } from "./support/calls";
import type { Desk } from "./support/desk";
import { FirstRun, OFFICERS } from "./support/first-run";
import { Installation } from "./support/installation";
import { People, STAFF } from "./support/people";
import { Server } from "./support/server";
import { expect, test } from "./support/test";

test.use({ demo: false });

const [RITA] = OFFICERS;

async function chooseBackup(
  page: Page,
  desk: Desk,
  backup: Parameters<FileChooser["setFiles"]>[0],
): Promise<void> {
  await desk.button("Restore a backup").click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    desk.button("Choose the backup…").click(),
  ]);
  await chooser.setFiles(backup);
}

async function restore(page: Page, desk: Desk, label: string, passphrase: string): Promise<void> {
  await page.getByLabel("Administrator's user name").fill(RITA.user);
  await page.getByLabel(label).fill(passphrase);
  await desk.button("Restore").click();
}

test("a kept backup takes the site back, for its administrator only", async ({
  aval,
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  const people = new People(page, desk);
  const folder = join(aval.folder, "other disk");
  await run.setUp(folder);
  await desk.link("Settings").click();
  await desk.tab("Backups").click();
  await desk.button("Change schedule…").click();
  await desk.dialog.getByLabel("How often").selectOption("Every 6 hours");
  await desk.button("Save").click();
  await expect(page.getByRole("region", { name: "Schedule" })).toContainText("Every 6 hours");
  await expect(page.getByRole("region", { name: "Schedule" })).toContainText(folder);
  await desk.button("Back up now").click();
  await expect(page.getByText("The backup was made and verified.")).toBeVisible();
  await desk.audit();

  await desk.link("People").click();
  await desk.link("Import spreadsheets").click();
  await people.import("People", STAFF);
  await desk.link("Settings").click();
  await desk.tab("Backups").click();
  await desk.button("Restore…").first().click();
  await restore(page, desk, "Present passphrase", "not Rita's");
  await expect(page.getByRole("alert")).toContainText(/passphrase/i);
  await desk.audit();
  await restore(page, desk, "Present passphrase", RITA.passphrase);
  await expect(page.getByRole("heading")).toHaveText("Refinaria São João was restored");
  await desk.audit();

  await desk.button("Go on to sign in").click();
  await run.signIn(RITA);
  await desk.link("People").click();
  await expect(people.matrix.getByRole("link")).toHaveText(["Hugo Prado", "Rita Lopes"]);
});

test("a downloaded backup restores on another machine, and verifies there", async ({
  desk,
  page,
}) => {
  const run = new FirstRun(page, desk);
  const people = new People(page, desk);
  const code = await run.setUp();
  await people.import("People", STAFF);
  await desk.link("Settings").click();
  await desk.tab("Backups").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    desk.button("Download a backup").click(),
  ]);
  const backup = await file.path();

  const machine = new Installation();
  const other = new Server(machine, { setUp: true });
  try {
    await other.start();
    await page.goto(other.url);
    const uploads = watchCalls(page, "upload");
    await chooseBackup(page, desk, backup);
    await restore(page, desk, "Passphrase when the backup was made", "forgotten");
    await expect(page.getByRole("alert")).toContainText("does not open this backup");
    await page.getByLabel("Administrator's user name").clear();
    await page.getByRole("radio", { name: "The recovery code" }).check();
    await page.getByLabel("Recovery code when the backup was made").fill(code);
    await desk.audit();
    await desk.button("Restore").click();
    await expect(page.getByRole("heading")).toContainText("was restored");
    expect(uploads).toHaveLength(1);
    await desk.button("Go on to sign in").click();
    await run.signIn(RITA);
    await desk.link("People").click();
    await expect(people.row("Lúcia Magalhães")).toBeVisible();
    await desk.link("Verify the journal").click();
    await desk.button("Verify now").click();
    await expect(page.getByRole("contentinfo")).toContainText("Journal intact");
  } finally {
    await other.stop();
    machine.remove();
  }
});

test("a large file goes in parts, and is refused if it is no backup", async ({ desk, page }) => {
  const buffer = randomBytes(4 * 1024 * 1024 + 100);
  const parts: Buffer[] = [];
  page.on("request", (sent) => {
    const call = sent.postDataJSON() as { request: { type: string; data: string } } | null;
    if (call?.request.type === "upload") parts.push(Buffer.from(call.request.data, "base64"));
  });

  await chooseBackup(page, desk, { name: "holiday.jpg", mimeType: "image/jpeg", buffer });
  await expect(page.getByRole("alert")).toContainText(/backup/);
  expect(parts).toHaveLength(2);
  expect(Buffer.concat(parts).equals(buffer)).toBe(true);
});
