import type { TestContext } from "node:test";

import { chromium, type Page } from "@playwright/test";

import { systemChromium } from "../browser/support/chromium";
import { PASSPHRASE } from "../browser/support/installation";
import { PATIENCE_MS } from "./window";

/** Someone at a browser, driven in the same words as the window. */
export class Visitor {
  constructor(private readonly page: Page) {}

  async press(text: string): Promise<void> {
    await this.page
      .locator(`//*[self::button or self::a][starts-with(., "${text}")]`)
      .first()
      .click();
  }

  async sign(action: string): Promise<void> {
    await this.page.locator("[role=dialog] input[type=password]").fill(PASSPHRASE);
    await this.press(action);
    await this.page.getByRole("dialog").waitFor({ state: "detached" });
  }

  async shows(selector: string, text: string): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }
}

/** Opens a browser of their own for one of the demo's people, and closes it when the test ends. */
export async function visit(t: TestContext, url: string, name: string): Promise<Visitor> {
  const browser = await chromium.launch(systemChromium());
  t.after(() => browser.close());
  // A sharing console makes its own certificate, and a person clicks through the warning.
  const page = await browser.newPage({ locale: "en-GB", ignoreHTTPSErrors: true });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(url);
  const visitor = new Visitor(page);
  await visitor.press(name);
  await visitor.shows(".top-bar", name);
  return visitor;
}
