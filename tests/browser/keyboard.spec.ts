import type { Locator, Page } from "@playwright/test";

import { PASSPHRASE } from "./support/installation";
import { expect, test } from "./support/test";

const MOST_TABS = 14;

async function tabTo(page: Page, target: Locator): Promise<void> {
  await expect(target).toBeVisible();
  for (let tabs = 0; tabs < MOST_TABS; tabs += 1) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("a permit is found, checked and released with the keyboard alone", async ({ desk, page }) => {
  const { keyboard } = page;
  await tabTo(page, page.getByRole("button", { name: "Ana Ribeiro" }));
  await keyboard.press("Enter");
  await expect(desk.item("WP-1006")).toBeAttached();

  await keyboard.press("Control+K");
  await keyboard.type("wp-1006");
  await keyboard.press("Enter");
  await tabTo(page, desk.button("Check now"));
  await keyboard.press("Enter");

  await tabTo(page, desk.button("Approve and release…"));
  await keyboard.press("Enter");
  await expect(desk.dialog.getByLabel("Passphrase of")).toBeFocused();
  await keyboard.press("Escape");
  await expect(desk.button("Approve and release…")).toBeFocused();

  await keyboard.press("Enter");
  await expect(desk.dialog.getByLabel("Passphrase of")).toBeFocused();
  await keyboard.type(PASSPHRASE);
  await keyboard.press("Enter");
  await expect(desk.headline).toHaveText("Released");
});

test("arrow keys move through the inbox and the call tree", async ({ aval, desk, page }) => {
  const { keyboard } = page;
  await aval.as("ana", "check", "WP-1001");
  await desk.enterAs("Ana Ribeiro");
  await tabTo(page, desk.item("WP-1001"));
  await keyboard.press("ArrowDown");
  await expect(desk.inbox.getByRole("link").nth(1)).toBeFocused();
  await keyboard.press("ArrowUp");
  await keyboard.press("Enter");

  const training = desk.calls.getByRole("row", { name: /^Training/ });
  await training.focus();
  await keyboard.press("ArrowRight");
  await expect(training).toHaveAttribute("aria-expanded", "true");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(desk.evidence).toContainText("On behalf of");
});
