import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { barriers } from "./support/accessibility";
import { ROOT } from "./support/installation";
import { expect, test } from "./support/test";

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

/** What scrolls sideways, or sticks out of the window and is cut off by it. */
function overflowing(page: Page): Promise<string[]> {
  return page.locator("html, body *").evaluateAll((elements) =>
    elements.flatMap((element) => {
      // The plan is a map that is dragged, and the rest are for screen readers or hold code.
      if (element.closest(".react-flow, .visually-hidden, .editor, .stacked thead") !== null)
        return [];
      const { width, left, right } = element.getBoundingClientRect();
      const scrolls = ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
      const wide = scrolls && element.scrollWidth > element.clientWidth;
      const outside = width > 1 && element.checkVisibility() && (left < -1 || right > 361);
      return wide || outside ? [element.outerHTML.slice(0, 100)] : [];
    }),
  );
}

for (const locale of ["en-GB", "pt-BR"]) {
  test.describe(locale, () => {
    test.use({ locale });

    test("every route, and each of its tabs, fits a phone and has no barrier", async ({
      aval,
      desk,
      page,
    }, info) => {
      const released = (await aval.release("WP-1004")).executionId;
      const conflict = (await aval.as("ana", "check", "WP-1009")).executionId;
      await aval.as("edu", "backup");
      await aval.as(
        "edu",
        "bundle",
        "propose",
        "--set",
        "gas.coMax=20",
        "--reason",
        "A lower limit",
      );
      const routes = {
        "Ana Ribeiro": [
          "inbox",
          "inbox/permits/WP-1001",
          `inbox/executions/${conflict}`,
          "inbox/answer",
          "board",
          "board/muster",
          "figures",
          "permits/WP-1002",
          "permits/WP-1013",
          "job/WP-1004",
          "people",
          "people?person=EMP-104",
          "people/import",
          "plant",
          "bundles",
        ],
        "Rita Nogueira": ["inbox", "permits/WP-1011", "people"],
        "Dora Queiroz": [
          "executions/search?person=EMP-107",
          "executions/activity",
          "executions/verify",
          `executions/show/${released}`,
          `executions/replay/${released}`,
          "executions/timeline/WP-1004",
        ],
        "Eduardo Sá": ["executions/compare", "agents", "simulator", "settings"],
      };

      const router = readFileSync(join(ROOT, "ui/src/router.tsx"), "utf8");
      const visited = Object.values(routes).flat();
      for (const [, path = ""] of router.matchAll(/path: "([a-z][^"]*)"/g)) {
        const pattern = new RegExp(`(^|/)${path.replace(/\$\w+/, "[^/]+")}($|[/?])`);
        expect(
          visited.some((route) => pattern.test(route)),
          `${path} is visited`,
        ).toBe(true);
      }

      async function audit(name: string): Promise<void> {
        await expect(page.locator(".spinner, progress")).toHaveCount(0);
        // Run with AVAL_SHOTS set to a folder, to look at them.
        const folder = process.env.AVAL_SHOTS ?? info.outputDir;
        await page.screenshot({ path: join(folder, `${locale}-${name.replace(/\W+/g, "-")}.png`) });
        expect.soft(await page.evaluate(() => innerWidth), name).toBe(360);
        expect.soft((await overflowing(page)).slice(0, 3), name).toEqual([]);
        expect.soft(await barriers(page), name).toEqual([]);
      }

      await expect(page.getByRole("button", { name: "Ana Ribeiro" })).toBeVisible();
      await audit("sign-in");
      for (const [person, own] of Object.entries(routes)) {
        await desk.enterAs(person);
        for (const route of own) {
          if (route === "inbox/answer") await desk.ask("what expires in the next 90 days?");
          else await page.evaluate((hash) => (location.hash = hash), `#/${route}`);
          await expect(page).toHaveURL(new RegExp(route.split("?")[0] ?? ""));
          await expect(page.getByRole("main").getByRole("heading").first()).toBeAttached();
          const name = `${person.slice(0, 3)} ${route.replace(/EX-\w+/, "")}`;
          await audit(name);
          const tabs = page.getByRole("tab");
          for (let index = 1; index < (await tabs.count()); index++) {
            await tabs.nth(index).click();
            await audit(`${name} ${index}`);
          }
        }
        await page.getByRole("button", { name: /^(Sign out|Sair)$/ }).click();
      }
    });
  });
}
