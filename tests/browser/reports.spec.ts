import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

import type { Route } from "@playwright/test";

import { callOf, watchCalls } from "./support/calls";
import { makeCertificate } from "./support/certificate";
import { download, pdfText, qrCode } from "./support/downloads";
import { daysAgo, People } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

const WORKER = "Paulo D'Ávila";
const ATTENDANT = "Márcia Araújo";

test("the board says who is inside, and never that nobody is unless it knows", async ({
  aval,
  desk,
  page,
  server,
}) => {
  const inside = page.getByRole("region", { name: "Who is inside" });
  const headline = inside.getByRole("heading");
  const worker = { permitId: "WP-1002", employeeId: "EMP-103" };
  await aval.release("WP-1002");
  await aval.change("ana", { type: "workPermit.accept", id: "WP-1002", by: "EMP-101" });
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await expect(headline).toHaveText("Nobody is inside");

  await test.step("a failed read leaves it unknown", async () => {
    const value = { code: "INTERNAL", reason: null, message: "The muster failed." };
    const fail = (route: Route): Promise<void> =>
      callOf(route.request()).request.type === "muster"
        ? route.fulfill({ json: { type: "error", value } })
        : route.fallback();
    await page.route("**/api", fail);
    await aval.change("ana", { type: "lock.record", ...worker, on: true });
    await expect(inside).toContainText(value.message);
    await expect(headline).toHaveText("Who is inside is not known");
    await page.unroute("**/api", fail);
  });

  await test.step("someone inside is on the board and on both papers", async () => {
    await aval.change("ana", { type: "entry.record", ...worker, direction: "IN" });
    await expect(headline).toHaveText("1 person is inside");
    await expect(inside).toContainText(new RegExp(`TQ-12.*${WORKER} inside since .*\\d\\d:\\d\\d`));
    await desk.audit();
    const muster = pdfText(await download(desk, "Print muster"));
    for (const words of ["Muster", "TQ-12", WORKER, ATTENDANT]) expect(muster).toContain(words);
    const handover = pdfText(await download(desk, "Handover report (PDF)"));
    for (const words of ["Shift handover", "WP-1002", "TQ-12-IN", WORKER])
      expect(handover).toContain(words);
  });

  await test.step("cut off, the whole muster keeps its names and says how old it is", async () => {
    await server.stop("SIGKILL");
    await expect(headline).toHaveText("Who is inside is not known");
    await desk.link("Whole muster").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Muster");
    await expect(inside).toContainText(new RegExp(`The last count is .* old.*${WORKER}`));
    const crew = page.getByRole("region", { name: "Parque de tanques" });
    await expect(crew).toContainText(new RegExp(`${WORKER}.*inside since.*${ATTENDANT}`));
    await desk.audit();

    await server.start();
    await expect(headline).toHaveText("1 person is inside");
    await inside.getByRole("link", { name: "WP-1002" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("WP-1002");
  });
});

test("a permit is signed with a certificate, and its code opens the job", async ({
  aval,
  desk,
  page,
  server,
}) => {
  const password = "only for this test";
  const certificate = makeCertificate(aval.folder, "Ana Ribeiro", password);
  const { executionId } = await aval.release("WP-1002");
  const exports = watchCalls(page, "export");
  const file = desk.dialog.locator("input[type=file]");
  const typed = desk.dialog.getByLabel("Certificate’s password");
  await desk.enterAs("Ana Ribeiro");
  await new Permits(page, desk).open("WP-1002");

  await desk.button("Sign with a certificate…").click();
  await typed.fill(password);
  await page.keyboard.press("Escape");
  await desk.button("Sign with a certificate…").click();
  await expect(typed).toHaveValue("");
  await file.setInputFiles({ name: "big.pfx", mimeType: "", buffer: Buffer.alloc(100_001) });
  await expect(desk.dialog.getByRole("alert")).toContainText("big.pfx is over 100 kB");
  await typed.press("Enter");

  await file.setInputFiles(certificate);
  await typed.fill("not the one");
  await desk.button("Sign and download").click();
  await expect(desk.dialog.getByRole("alert")).toContainText("password");
  await desk.audit();
  await typed.fill(password);
  const signed = await download(desk, "Sign and download");
  await expect(desk.dialog.getByRole("status")).toContainText("WP-1002");
  expect(exports).toHaveLength(2);

  // It does not know the test's authority, and may say so by its status.
  const { stdout } = spawnSync("pdfsig", ["-nocert", signed], { encoding: "utf8" });
  const found = ["Name: Ana Ribeiro", "CAdES", "Total document signed", "Signature is Valid"];
  for (const words of found) expect(stdout).toContain(words);
  expect(qrCode(signed)).toBe(`${server.url}/#/job/WP-1002?site=demo`);
  expect(pdfText(signed)).toContain(`aval:demo:${executionId}:`);
});

test.describe("with a past", () => {
  test.use({ demo: false });

  test("the figures of a period open their permits, and go to a spreadsheet", async ({
    aval,
    desk,
    page,
  }) => {
    const people = new People(page, desk);
    await aval.startDemo("--history");
    await page.reload();
    await desk.enterAs("Dora Queiroz");
    await desk.link("Figures").click();
    await desk.button("Another period…").click();
    await people.typeDay("Last day", "31/01/2020");
    await desk.button("Show figures").click();
    await expect(desk.dialog.getByRole("alert")).toContainText("comes before the first");
    await people.typeDay("First day", "01/01/2020");
    await desk.button("Show figures").click();
    await expect(page.getByText("There is nothing to count in this period.")).toBeVisible();
    await desk.button("Next month").click();
    await expect(page.getByRole("heading", { name: "February 2020" })).toBeVisible();
    await expect(page).toHaveURL(/from=2020-02-01&to=2020-02-29/);

    await desk.button("Another period…").click();
    await people.typeDay("First day", daysAgo(90));
    await people.typeDay("Last day", daysAgo(0));
    await desk.button("Show figures").click();
    const charts = page.locator(".chart");
    await expect(charts).toHaveCount(8);
    await desk.audit();
    const bar = charts.first().getByRole("button").first();
    const [, label = "", count = ""] = /^(.+) (\d+)$/.exec((await bar.textContent()) ?? "") ?? [];
    const csv = readFileSync(await download(desk, "Export CSV"), "utf8");
    expect(csv).toContain(`"${label}","${count}"`);
    expect(readFileSync(await download(desk, "Export XLSX"), "latin1")).toMatch(/^PK/);

    await bar.click();
    await expect(desk.dialog).toContainText(`${count} permits`);
    await desk.audit();
    const permit = desk.dialog.getByRole("link").first();
    const [id = ""] = (await permit.innerText()).split(/\s/);
    expect(csv).toContain(id);
    await permit.click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText(id);
    await page.goBack();
    await expect(desk.dialog.getByRole("heading")).toContainText(label);
  });
});
