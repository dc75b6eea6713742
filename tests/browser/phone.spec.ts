import type { Locator, Page } from "@playwright/test";

import type { Desk } from "./support/desk";
import { PASSPHRASE } from "./support/installation";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

const PHONE = { width: 360, height: 740 };
const TABLET = { width: 820, height: 1180 };
const TARGET_PX = 44;

test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

/** A phone widens its window to fit a page that overflows, which the desk's audit would miss. */
async function audit(page: Page, desk: Desk): Promise<void> {
  expect(await page.evaluate(() => innerWidth)).toBe(page.viewportSize()?.width);
  const faults = await page.locator("body *").evaluateAll((elements) =>
    elements.flatMap((element) => {
      const { overflowX, fontSize } = getComputedStyle(element);
      const sideways = overflowX === "auto" && element.scrollWidth > element.clientWidth;
      const zooms = element.matches("input, select, textarea") && parseFloat(fontSize) < 16;
      return sideways || zooms ? [element.outerHTML.slice(0, 120)] : [];
    }),
  );
  expect(faults, "nothing scrolls sideways, and no field makes iOS zoom").toEqual([]);
  await desk.audit();
}

/** Taps what is in view without scrolling, and large enough for a finger. */
async function tapInView(control: Locator): Promise<void> {
  await expect(control).toBeInViewport({ ratio: 0.99 });
  const box = await control.boundingBox();
  expect(Math.min(box?.width ?? 0, box?.height ?? 0)).toBeGreaterThanOrEqual(TARGET_PX);
  await control.tap();
}

test("a permit is tested and signed on a phone, and released on a tablet", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const passphrase = desk.dialog.getByLabel("Passphrase of");

  await test.step("record a gas test", async () => {
    await desk.enterAs("Ana Ribeiro");
    await desk.open("WP-1002");
    await expect(desk.inbox).toBeHidden();
    await tapInView(desk.link("Open permit"));
    await tapInView(desk.button("Record gas test…"));
    const readings = { "O₂ (%)": "20,9", "LEL (%)": "1,5", "H₂S (ppm)": "0", "CO (ppm)": "3" };
    for (const [label, reading] of Object.entries(readings)) {
      await expect(desk.dialog.getByLabel(label)).toHaveAttribute("inputmode", "decimal");
      await desk.dialog.getByLabel(label).fill(reading);
    }
    await expect(desk.dialog.getByLabel("Tested by")).toHaveValue("João Conceição");
    await expect(desk.dialog.getByRole("textbox", { name: "Detector" })).toHaveValue("DG-01");
    await desk.dialog.getByLabel("bump-tested").check();
    await audit(page, desk);
    await tapInView(desk.button("Record test"));
    await expect(permits.section("Gas tests")).toContainText("1.5");
  });

  await test.step("read the execution", async () => {
    await tapInView(page.getByRole("link", { name: /^Inbox/ }));
    await desk.check("WP-1002");
    await expect(desk.headline).toHaveText("Ready for release");
    await expect(desk.headline).toBeInViewport();
    await audit(page, desk);
    await page.getByRole("button", { name: "LEL 1.5%" }).tap();
    await expect(desk.evidence.getByRole("heading", { name: "Flammable gas" })).toBeInViewport();
    await tapInView(desk.button("Close"));
  });

  await test.step("sign, having been shown the permit first", async () => {
    await desk.button("Approve…").tap();
    await expect(desk.dialog.getByText("Inspeção interna do TQ-12")).toBeInViewport();
    await expect(passphrase).not.toBeFocused();
    await audit(page, desk);
    await passphrase.fill(PASSPHRASE);
    await desk.button("Sign approval").tap();
    await expect(desk.verdict.getByRole("listitem").first()).toContainText("Ana Ribeiro");
    await tapInView(desk.link("Back to the inbox"));
    await expect(desk.item("WP-1002")).toBeInViewport();
    await tapInView(desk.button("Sign out"));
  });

  await test.step("give the second signature", async () => {
    await page.setViewportSize(TABLET);
    await desk.enterAs("Bruno Tavares");
    await tapInView(desk.item("WP-1002"));
    await tapInView(desk.button("Approve and release…"));
    await passphrase.fill(PASSPHRASE);
    await tapInView(desk.button("Sign and release"));
    await expect(desk.headline).toHaveText("Released");
    await audit(page, desk);
  });
});

test("what blocks is in view, and an alert is acknowledged", async ({ aval, desk, page }) => {
  const permits = new Permits(page, desk);
  await aval.release("WP-1001");
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1007");
  await expect(desk.headline).toHaveText("Blocked");
  await expect(page.getByRole("button", { name: /NR-35 certificate ended/ })).toBeInViewport();
  await expect(desk.headline).toBeInViewport();

  await tapInView(desk.link("Board"));
  await desk.button("Areas and alarms…").tap();
  await permits.form
    .getByRole("group", { name: "Cobertura do armazém" })
    .getByRole("button", { name: "Raise alarm…" })
    .tap();
  await permits.form.getByLabel("Reason").fill("Smell of gas");
  await permits.submit("Raise alarm");
  await audit(page, desk);
  await permits.hearStopped("WP-1001");
  await permits.submit("Close");

  const banner = permits.section("Alerts not acknowledged");
  await expect(banner).toContainText("WP-1001");
  await tapInView(page.getByRole("link", { name: /^Inbox/ }));
  await audit(page, desk);
  await tapInView(banner.getByRole("button", { name: "Acknowledge" }));
  await expect(banner).toHaveCount(0);

  await tapInView(desk.button("More"));
  await expect(page.getByLabel("Language")).toBeInViewport();
  await tapInView(desk.link("Settings"));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Settings");
  await expect(desk.link("Settings")).toBeHidden();
});
