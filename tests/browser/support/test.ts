import { setTimeout as sleep } from "node:timers/promises";

import { test as base, expect, type Page } from "@playwright/test";

import { Desk } from "./desk";
import { Installation } from "./installation";
import { Server } from "./server";
import { SiteApi } from "./site";

interface Fixtures {
  /** Whether the data folder starts with the demo in it, or empty. */
  demo: boolean;
  /** In place of a fresh demo, the one of that store format. */
  format: number | null;
  /** Whether the server lets a browser set a site up. */
  setUp: boolean;
  aval: Installation;
  server: Server;
  site: SiteApi;
  desk: Desk;
  /** A second browser on the same server. */
  otherDesk: Desk;
  /** A 360-pixel touch screen on the same server. */
  phone: Desk;
}

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export { expect };

export const test = base.extend<Fixtures>({
  demo: [true, { option: true }],
  format: [null, { option: true }],
  setUp: [true, { option: true }],

  aval: async ({ demo, format }, use) => {
    const installation = new Installation();
    if (format !== null) installation.copyFormat(format);
    else if (demo) await installation.startDemo();
    await use(installation);
    installation.remove();
  },

  server: async ({ aval, setUp }, use) => {
    const server = new Server(aval, { setUp });
    await server.start();
    await use(server);
    await server.stop();
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = new SiteApi();
    await site.start();
    await use(site);
    await site.stop();
  },

  desk: ({ server, page }, use) => atDesk(server, page, use),

  otherDesk: async ({ server, browser }, use) => atDesk(server, await browser.newPage(), use),

  phone: async ({ server, browser }, use) => atDesk(server, await browser.newPage(PHONE), use),
});

/** Any test fails on a script error, a breach of the security policy or a private field. */
async function atDesk(
  server: Server,
  page: Page,
  use: (desk: Desk) => Promise<void>,
): Promise<void> {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("response", (response) => {
    if (!/\/api(\/files)?$/.test(response.url())) return;
    response.text().then(
      (body) => body.includes("PRIVATE-") && faults.push(`A reply holds a private field: ${body}`),
      // A reply cut short by signing out was not shown either.
      () => undefined,
    );
  });

  // Calls that arrive late and out of order expose a test that acts before its screen is ready.
  const mostLagMs = Number(process.env.AVAL_LAG_MS ?? 0);
  if (mostLagMs > 0) {
    await page.route("**/api", async (route) => {
      await sleep(Math.random() * mostLagMs);
      await route.fallback();
    });
  }

  await page.clock.install();
  await page.goto(server.url);
  await use(new Desk(page));
  await page.close();
  expect(faults).toEqual([]);
}
