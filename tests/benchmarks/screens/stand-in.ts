import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import type { Browser, Page } from "@playwright/test";

import type { ExecutionView } from "../../../ui/src/backend/generated";
import { callOf } from "../../browser/support/calls";
import { Desk } from "../../browser/support/desk";
import { NAME_HELPER } from "./stopwatch";

/** Lends a new, signed-in page on the real server, except that `show` is answered with this view. */
export async function withView<T>(
  browser: Browser,
  serverUrl: string,
  view: ExecutionView,
  use: (page: Page) => Promise<T>,
): Promise<T> {
  // Playwright's own way to answer a request would add its time to encode and pipe the body.
  const body = Buffer.from(JSON.stringify({ type: "execution", value: view }));
  const standIn = createServer((_, response) => {
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  });
  await once(standIn.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(standIn.address() as AddressInfo).port}/api`;
  const page = await browser.newPage({ locale: "en-GB" });
  try {
    await page.route("**/api", (route) =>
      route.continue(callOf(route.request()).request.type === "show" ? { url } : {}),
    );
    await page.goto(serverUrl);
    const desk = new Desk(page);
    await desk.enterAs("Ana Ribeiro");
    await desk.item("WP-1001").waitFor();

    await page.evaluate(NAME_HELPER);
    return await use(page);
  } finally {
    await page.close();
    standIn.close().closeAllConnections();
  }
}
