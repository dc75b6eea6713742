import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

import { copyOfShipped, rewrite } from "./support/bundle";
import { expect, test as base } from "./support/test";

const KEY = "model-key-for-tests";

/** An endpoint on loopback that finds hot work in whatever it is sent with the key. */
const test = base.extend<{ endpoint: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  endpoint: async ({}, use) => {
    const server = createServer((request, response) => {
      const status = request.headers.authorization === `Bearer ${KEY}` ? 200 : 401;
      const choices = [{ message: { content: JSON.stringify({ work: ["HOT_WORK"] }) } }];
      const usage = { prompt_tokens: 1000, completion_tokens: 10 };
      response.writeHead(status, { "content-type": "application/json" });
      response.end(JSON.stringify({ choices, usage }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
    server.close().closeAllConnections();
  },
});

test("a model is off until it is set up, and what it says is an inference", async ({
  desk,
  endpoint,
  page,
}) => {
  const card = page.getByRole("article", { name: "Language model" });
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Connections").click();
  await expect(card).toContainText(/Off.*can never make anything pass/);
  await desk.button("Set up…").click();
  await desk.dialog.getByLabel("Address").fill(endpoint);
  await desk.dialog.getByLabel("Model name").fill("small");
  await desk.dialog.getByLabel("Key").fill(KEY);
  await desk.dialog.getByLabel("Price of tokens sent").fill("2,5");
  await desk.audit();
  await desk.button("Connect").click();
  await expect(card).toContainText("2.50 sent, 0.00 received");

  // The key is not typed again, so the endpoint answers only if it was kept.
  await desk.button("Edit…").click();
  await desk.dialog.getByLabel("Price of tokens received").fill("10");
  await desk.button("Save").click();
  await expect(card).toContainText("2.50 sent, 10.00 received");
  await expect(desk.dialog).toHaveCount(0);
  expect(await page.content()).not.toContain(KEY);
  await desk.audit();

  await desk.button("Sign out").click();
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1001");
  await expect(
    page.getByRole("listitem").filter({ has: page.getByRole("heading", { name: "Reader" }) }),
  ).toContainText(/A language model reads this as.*Inference, not proof/);
  await desk.audit();

  await desk.link("Agents").click();
  await page.getByRole("row", { name: /^Reader/ }).click();
  await desk.tab("Measures").click();
  await expect(page.getByRole("row", { name: "Tokens sent" })).toContainText("1,000");
  await desk.tab("Costs").click();
  await expect(page.getByRole("heading", { name: "The whole site" })).toContainText("0.0026");
  await expect(page.getByRole("table", { name: "Use of models" }).getByRole("cell")).toHaveText([
    "1",
    "1,000",
    "10",
  ]);
  await desk.audit();
});

test("a remote agent that the bundle names is given an address, and shows Aval's key", async ({
  aval,
  desk,
  endpoint,
  page,
}) => {
  const folder = copyOfShipped(aval);
  const capability =
    '"training.judge" = { kind = "agent", record = "Reply", resource = "outside" }';
  rewrite(join(folder, "capabilities.toml"), '"model.complete"', `${capability}\n"model.complete"`);
  for (const language of ["en", "pt-BR"]) {
    const words = join(folder, `messages/${language}.toml`);
    rewrite(words, "[words]\n", '[words]\n"training.judge" = "Academy"\n');
  }
  const proposed = await aval.as("edu", "bundle", "propose", folder, "--reason", "A fallback");
  const { hash } = proposed as unknown as { hash: string };
  await aval.as("edu", "bundle", "evaluate", hash);
  await aval.as("ana", "bundle", "certify", hash, "security,evaluation,production");
  await aval.as("ana", "bundle", "activate", hash);

  const card = page.getByRole("article", { name: "Remote agent: Academy" });
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Connections").click();
  await card.getByRole("button", { name: "Set up…" }).click();
  await expect(desk.dialog.getByLabel("Aval's public key")).toHaveValue(/^[0-9a-f]{64}$/);
  await desk.dialog.getByLabel("Address").fill(endpoint);
  await desk.audit();
  await desk.button("Connect").click();
  await expect(card).toContainText(endpoint);
  await expect(desk.dialog).toHaveCount(0);
  await desk.audit();

  await desk.button("Disconnect…").click();
  await desk.button("Disconnect").click();
  await expect(card).toContainText("Off");
});
