import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { connect } from "node:tls";

import { Installation } from "../browser/support/installation";
import { Server } from "../browser/support/server";
import { visit } from "./visitor";
import { openWindow } from "./window";

const HEADLINE = ".verdict h2";

await test("the window and two browsers release a permit on one server", async (t) => {
  const site = new Installation();
  const server = new Server(site, { embedded: true });
  t.after(async () => {
    await server.stop();
    site.remove();
  });
  await site.startDemo();
  await server.start();

  const { app: bruno } = await openWindow(t);
  await bruno.press("Join a server");
  await bruno.fill("Server address", server.url);
  await bruno.press("Join");
  await bruno.shows("main", `Joined to ${server.url}`);
  await bruno.press("Bruno Tavares");
  await bruno.shows("footer", `Joined to ${server.url}`);
  const carla = await visit(t, server.url, "Carla Menezes");
  const ana = await visit(t, server.url, "Ana Ribeiro");
  const everyone = [carla, ana, bruno];

  for (const desk of everyone) await desk.press("WP-1002");
  await carla.press("Check now");
  await ana.press("Approve…");
  await ana.sign("Sign approval");
  for (const desk of everyone) await desk.shows(".signatures", "Ana Ribeiro");

  await server.stop("SIGKILL");
  for (const desk of everyone) await desk.shows(".cut-off", "This view is");
  assert.deepEqual(await bruno.texts(".verdict button:enabled"), []);
  await server.start();
  await bruno.shows(".verdict button:enabled", "Approve and release…");

  await bruno.press("Approve and release…");
  await bruno.sign("Sign and release");
  for (const desk of everyone) {
    await desk.shows(".signatures", "Bruno Tavares");
    await desk.shows(HEADLINE, "Released");
  }
  const executionId = decodeURIComponent((await bruno.browser.getUrl()).split("/").at(-1) ?? "");
  const { state, approvedBy } = await site.as("dora", "show", executionId);
  assert.deepEqual({ state, approvedBy }, { state: "COMPLETED", approvedBy: ["ana", "bruno"] });

  await server.stop();
  await bruno.press("Sign out");
  await bruno.shows("[role=alert]", "Aval is not answering.");
  await bruno.press("Leave this server…");
  await bruno.press("Leave the server");
  await bruno.shows("h1", "Welcome to Aval");
});

await test("a console shares its site with a browser, until it stops", async (t) => {
  const { app } = await openWindow(t);
  await app.press("Try the demo");
  await app.press("Eduardo Sá");
  await app.press("Sharing");
  await app.press("Share this site…");
  await app.fill("Listen on", "127.0.0.1:0");
  await app.press("Start sharing");
  await app.shows(".sharing", "is being shared");
  const [url = ""] = await app.texts(".sharing-addresses li");
  const [fingerprint = ""] = await app.texts(".sharing-fingerprint");
  assert.match(url, /^https:\/\/127\.0\.0\.1:\d+/);
  assert.equal(fingerprint.replaceAll(" ", "").toLowerCase(), await fingerprintAt(new URL(url)));

  const ana = await visit(t, url, "Ana Ribeiro");
  await ana.press("WP-1002");
  await ana.press("Check now");
  await ana.shows(HEADLINE, "Ready for release");

  await app.press("Stop sharing…");
  await app.browser.$("[role=dialog] [data-variant=danger]").click();
  await app.shows("main", "This site is not shared.");
  await ana.shows(".cut-off", "Aval is not answering.");
});

/** As a browser would show it for the certificate. */
async function fingerprintAt({ hostname, port }: URL): Promise<string> {
  const socket = connect({ host: hostname, port: Number(port), rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const { fingerprint256 } = socket.getPeerCertificate();
  socket.destroy();
  return fingerprint256.replaceAll(":", "").toLowerCase();
}
