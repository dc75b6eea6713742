import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Locator, Page } from "@playwright/test";

import type { Desk } from "./support/desk";
import { ROOT } from "./support/installation";
import { expect, test } from "./support/test";

function parts(page: Page): Record<"result" | "rows" | "rules" | "editor", Locator> {
  const rules = page.getByRole("region", { name: "New rules" });
  return {
    rules,
    editor: rules.getByRole("textbox"),
    result: page.getByRole("region", { name: "Comparison" }),
    rows: page.getByRole("list", { name: "Changes" }).getByRole("listitem"),
  };
}

async function open(desk: Desk): Promise<void> {
  await desk.link("Executions").click();
  await desk.link("Compare").click();
}

async function edit(editor: Locator, from: string, to: string): Promise<void> {
  const text = await editor.inputValue();
  expect(text).toContain(from);
  await editor.fill(text.replace(from, to));
}

test("a four-hour shift blocks exactly the longer permits", async ({ aval, desk, page, site }) => {
  const { result, rows, rules, editor } = parts(page);
  site.changes["WP-1003"] = { endsAt: new Date(Date.now() + 3 * 3_600_000).toISOString() };
  await desk.enterAs("Eduardo Sá");
  await desk.connect(site.url);
  for (const permit of ["WP-1001", "WP-1002", "WP-1003"]) {
    expect((await aval.as("ana", "check", permit)).state).toBe("WAITING_APPROVAL");
  }
  await open(desk);
  await desk.button("Compare").click();
  await expect(result).toContainText(/No decision changes3 executions · 3 unchanged/);

  await edit(editor, "shiftHours = 12", "shiftHours = four");
  await rules.getByRole("button", { name: "settings.toml, line 4" }).click();
  await expect(editor).toBeFocused();
  await expect(desk.button("Compare")).toBeDisabled();
  await expect(result).toContainText("changed since this result");
  await desk.audit();

  await page.keyboard.type("shiftHours = 4");
  await expect(rules).toContainText("Valid bundle");
  await editor.press("Control+Enter");
  await expect(result).toContainText("2 decisions change");
  await expect(rows).toHaveText(["Ready → blocked", /WP-1002/, /WP-1001/]);
  // A developer sees that they change, and not what is in them.
  await expect(rows.getByRole("button")).toHaveCount(0);
  await desk.audit();

  await desk.button("Choose…").click();
  await desk.dialog.getByLabel("Permit").fill("WP-1003");
  await desk.button("Done").click();
  await desk.button("Compare").click();
  await expect(result).toContainText(/No decision changes1 execution/);

  await desk.button("Reset this file").click();
  await expect(editor).toHaveValue(/shiftHours = 12/);
});

test("what would now be ready comes first, and opens side by side", async ({
  aval,
  desk,
  page,
}) => {
  const { result, rows, rules, editor } = parts(page);
  for (const permit of ["WP-1007", "WP-1002"]) await aval.as("ana", "check", permit);
  const folder = join(aval.folder, "bundle");
  cpSync(join(ROOT, "src-tauri/bundle"), folder, { recursive: true });
  const settings = readFileSync(join(folder, "settings.toml"), "utf8").replace(
    "freshMinutes = 30",
    "freshMinutes = 1",
  );
  writeFileSync(join(folder, "settings.toml"), settings.replaceAll("\n", "\r\n"));
  // Both must ignore a certificate's own end, or the validator would still block.
  for (const file of ["helpers.toml", "agents/validator.toml"]) {
    const path = join(folder, file);
    writeFileSync(path, readFileSync(path, "utf8").replace("has(c.validUntil)", "false"));
  }
  writeFileSync(join(folder, "notes.md"), "No part of the bundle.");

  await desk.enterAs("Dora Queiroz");
  await open(desk);
  await rules.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(rules).toContainText("3 files differ");
  await expect(editor).toHaveValue(settings);
  await desk.button("Compare").click();
  await expect(result).toContainText("1 that was blocked would be ready for release.");
  await expect(rows).toHaveText([
    "Blocked → ready",
    /WP-1007.*NR-35/,
    "Ready → blocked",
    /WP-1002/,
  ]);
  await desk.audit();

  await rows.getByRole("button", { name: "WP-1007" }).click();
  await expect(desk.dialog).toContainText(/As recordedBlocked.*SIMULATIONReady for release/);
  await expect(desk.dialog.getByRole("row").nth(1)).toContainText(/differsFails.*Passes/);
  await desk.audit();
  await desk.tab("Call tree").click();
  await expect(desk.dialog.getByRole("row", { name: /^Training/ })).toContainText(
    /training.search.*training.search/,
  );
  await desk.tab("Terms and cost").click();
  await expect(desk.dialog.getByRole("row", { name: "Cost" })).toContainText("0.00");
  await desk.button("Close").click();

  await rules.getByLabel("File").selectOption("agents/training.toml");
  await edit(editor, '"absences.from", ', '"absences.from", "employer", ');
  await desk.button("Compare").click();
  await expect(result).toContainText("Nothing could be compared");
  await expect(rows.nth(1)).toContainText("employer");
  await desk.audit();
});

test("a cancelled comparison says that it is partial", async ({ aval, desk, page }) => {
  await aval.as("ana", "check", "WP-1001");
  // One real page, made to look like the first of many whose second never comes.
  await page.route("**/api", async (route) => {
    const { request } = route.request().postDataJSON() as {
      request: { type: string; before: number | null };
    };
    if (request.type !== "compare") return route.fallback();
    if (request.before !== null) return;
    const { type, value } = (await (await route.fetch()).json()) as { type: string; value: object };
    return route.fulfill({ json: { type, value: { ...value, total: 900, next: 1 } } });
  });
  const { result } = parts(page);
  await desk.enterAs("Dora Queiroz");
  await open(desk);
  await desk.button("Compare").click();
  await expect(result).toContainText("Comparing… 1 of 900");
  await desk.button("Cancel").click();
  await expect(result.getByRole("heading")).toHaveText(/^Partial/);
  await expect(result).toContainText("Cancelled after 1 of 900. The rest may change too.");
});
