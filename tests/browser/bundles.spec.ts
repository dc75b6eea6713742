import { rmSync } from "node:fs";
import { join } from "node:path";

import type { Locator, Page } from "@playwright/test";

import { copyOfShipped, rewrite } from "./support/bundle";
import type { Desk } from "./support/desk";
import { expect, test } from "./support/test";

function section(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

function listed(page: Page, name: string): Locator {
  return page.getByRole("list", { name: "All bundles" }).getByRole("link", { name });
}

async function handOver(desk: Desk, to: string): Promise<void> {
  await desk.button("Sign out").click();
  await desk.enterAs(to);
  await desk.link("Bundles").click();
}

async function propose(desk: Desk, reason: string): Promise<void> {
  await desk.dialog.getByLabel("Reason").fill(reason);
  await desk.button("Propose").click();
}

test("a setting is changed, evaluated, certified, activated by another and rolled back", async ({
  aval,
  server,
  desk,
  page,
}) => {
  const next = section(page, "Stage and next steps");
  const stateOf = async (permit: string): Promise<string> =>
    (await aval.as("ana", "check", permit)).state;
  // With the role, so that only being its proposer stands in her way.
  await aval.as("edu", "user", "roles", "carla", "officer,approver,developer");
  expect(await stateOf("WP-1001")).toBe("WAITING_APPROVAL");
  await desk.enterAs("Carla Menezes");
  await desk.link("Bundles").click();
  await expect(next).toContainText("Active");
  await desk.audit();

  await desk.button("Change the settings…").click();
  const shift = desk.dialog.getByLabel("Longest shift, in hours");
  await expect(shift).toHaveValue("12");
  await expect(desk.button("Review…")).toBeDisabled();
  await shift.fill("4");
  await shift.fill("4 or 5");
  await desk.button("Review…").click();
  await expect(desk.dialog).toContainText("Type a number");
  await shift.fill("4");
  await shift.blur();
  await desk.audit();
  await shift.press("Enter");
  await expect(page.getByRole("list", { name: "Changed settings" })).toHaveText(
    /Longest shift, in hours12 → 4$/,
  );
  await desk.audit();
  await propose(desk, "Shorter shifts in the heat");
  await expect(next).toContainText("Draft");

  await desk.button("Evaluate").click();
  await expect(next).toContainText("Someone other than Carla Menezes must certify it");
  await expect(desk.button("Certify…")).toHaveCount(0);
  await expect(section(page, "Tests").getByRole("definition")).toHaveText(
    Array<RegExp>(6).fill(/^Passed/),
  );
  await expect(page.getByRole("list", { name: "Ready → blocked" })).toContainText("WP-1001");
  await desk.audit();

  await handOver(desk, "Ana Ribeiro");
  await expect(desk.button("Change the settings…")).toHaveCount(0);
  await listed(page, "Shorter shifts").click();
  await expect(page.getByRole("list", { name: "Changed settings" })).toContainText("12 → 4");
  await desk.button("Certify…").click();
  await desk.sign("Certify");
  await expect(desk.dialog.getByRole("alert")).toHaveText("Tick at least one certification.");
  for (const box of await desk.dialog.getByRole("checkbox").all()) await box.check();
  await desk.audit();
  await desk.sign("Certify");
  await expect(section(page, "Certifications").getByRole("definition")).toHaveText(
    Array<string>(3).fill("Ana Ribeiro"),
  );

  await handOver(desk, "Carla Menezes");
  await listed(page, "Shorter shifts").click();
  await expect(next).toContainText("An approver other than Carla Menezes must activate it");
  await expect(desk.button("Activate…")).toHaveCount(0);
  await desk.button("Start a canary").click();
  const canary = section(page, "The canary's disagreements");
  await expect(canary).toContainText("nothing is known");
  expect(await stateOf("WP-1003")).toBe("WAITING_APPROVAL");
  await expect(canary.getByRole("list", { name: "Ready → blocked" })).toContainText("WP-1003");
  await desk.audit();

  await handOver(desk, "Bruno Tavares");
  await listed(page, "Shorter shifts").click();
  await desk.button("Activate…").click();
  await server.stop();
  await expect(desk.dialog.getByRole("alert")).toContainText("Signing is off");
  await expect(desk.button("Activate")).toBeDisabled();
  await server.start();
  await desk.sign("Activate", "not his passphrase");
  await expect(desk.dialog.getByRole("alert")).toBeVisible();
  await expect(desk.dialog.getByLabel("Passphrase of")).toBeEmpty();
  await desk.audit();
  await desk.sign("Activate");
  await expect(listed(page, "Shorter shifts")).toContainText("Active");
  await expect(listed(page, "began with")).toContainText("Deprecated");
  await expect(page.getByRole("row", { name: "Longest shift" }).getByRole("cell")).toHaveText("4");
  expect(await stateOf("WP-1002")).toBe("BLOCKED");

  await desk.button("Roll back…").click();
  await desk.dialog.getByLabel("Reason").fill("The heat has passed.");
  await desk.audit();
  await desk.sign("Roll back");
  await expect(desk.dialog).toHaveCount(0);
  await expect(listed(page, "began with")).toContainText("Active");
  expect(await stateOf("WP-1002")).toBe("WAITING_APPROVAL");
});

test("a folder that loosens the law shows what it would let go, and goes no further", async ({
  aval,
  desk,
  page,
}) => {
  expect((await aval.as("ana", "check", "WP-1007")).state).toBe("BLOCKED");
  const folder = copyOfShipped(aval);
  // A setting cannot pass its legal bound, so it takes a rule to loosen the law.
  rewrite(join(folder, "helpers.toml"), "c.completedOn, course.months", "c.completedOn, 36");
  rewrite(join(folder, "agents/validator.toml"), "c.completedOn, s.months", "c.completedOn, 36");
  for (const file of ["helpers.toml", "agents/validator.toml"]) {
    rewrite(join(folder, file), "has(c.validUntil)", "false");
  }
  rmSync(join(folder, "cases/security.json"));

  await desk.enterAs("Eduardo Sá");
  await desk.link("Bundles").click();
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await propose(desk, "Certificates last longer");
  await desk.button("Evaluate").click();
  await expect(section(page, "Stage and next steps")).toContainText("It failed its evaluation");
  await expect(section(page, "Past decisions")).toContainText(
    "1 that was blocked would be ready for release.",
  );
  await expect(page.getByRole("list", { name: "Blocked → ready" })).toContainText("WP-1007");
  await expect(section(page, "Tests")).toContainText(/SecurityNo case.*KnowledgeFailed/);
  await expect(page.getByRole("insertion").filter({ hasText: "c.completedOn, 36" })).toHaveCount(2);
  await desk.audit();

  await desk.button("Retire…").click();
  await desk.dialog.getByLabel("Reason").fill("It is against NR-35.");
  await desk.button("Retire").click();
  await expect(listed(page, "Certificates last longer")).toContainText("Retired");
});

test("a bundle edited under Compare can be proposed from there", async ({ desk, page }) => {
  const editor = section(page, "New rules").getByRole("textbox");
  await desk.enterAs("Eduardo Sá");
  await desk.link("Executions").click();
  await desk.link("Compare").click();
  await editor.fill((await editor.inputValue()).replace("roundMinutes = 60", "roundMinutes = 45"));
  await desk.button("Propose…").click();
  await propose(desk, "Less time to sign");
  await expect(listed(page, "Less time to sign")).toContainText("Draft");
  await expect(page.getByRole("insertion")).toHaveText("+roundMinutes = 45");
});

test("decimals, days and clashes are changed in Portuguese", async ({ desk, page }) => {
  await desk.enterAs("Eduardo Sá");
  await desk.link("Bundles").click();
  await page.getByLabel("Language").selectOption("pt-BR");
  await desk.button("Alterar as configurações…").click();
  await desk.dialog.getByRole("button", { name: "Remover" }).last().click();
  await expect(desk.dialog.getByLabel("Oxigênio mínimo, %")).toHaveValue("19,5");
  await desk.dialog.getByLabel("Oxigênio mínimo, %").fill("19,8");
  const day = desk.dialog.getByRole("group", { name: "Presencial para todos" });
  await day.getByRole("spinbutton").first().click();
  await page.keyboard.type("01022027");
  await desk.audit();
  await desk.button("Revisar…").click();
  await desk.dialog.getByLabel("Motivo").fill("Revisão anual");
  await desk.button("Propor").click();

  await expect(section(page, "Configurações alteradas").getByRole("listitem")).toHaveText([
    /Removido: Escavação × Qualquer trabalho$/,
    /19,5 → 19,8.*NR-33/,
    /16\/07\/2027 → 01\/02\/2027/,
  ]);
  await desk.audit();
});
