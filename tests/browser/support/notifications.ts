import type { Page } from "@playwright/test";

/** Stands in for the desktop, which a headless browser has none of. Gives a list that grows. */
export async function catchNotifications(page: Page): Promise<string[]> {
  const told: string[] = [];
  await page.exposeFunction("tell", (text: string) => told.push(text));
  await page.evaluate(`window.Notification = class extends EventTarget {
    static permission = "default";
    static requestPermission = async () => (this.permission = "granted");
    constructor(summary, { body }) { super(); tell(summary + ": " + body); }
  }; undefined`);
  return told;
}
