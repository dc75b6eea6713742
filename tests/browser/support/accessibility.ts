import type { Page } from "@playwright/test";
import axe from "axe-core";

const OPTIONS: axe.RunOptions = {
  runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
  preload: false,
  // Every rule still runs on every element. Only the description of those that pass is left out.
  resultTypes: ["violations"],
};

/** Each breach of WCAG 2.2 AA that axe finds on the page, which has no frames. */
export async function barriers(page: Page): Promise<string[]> {
  // Its source is over a megabyte, so each page is given it once.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async (options) => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(options);
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary ?? ""}`),
    );
  }, OPTIONS);
}
