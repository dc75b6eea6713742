import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { csv, daysAgo, People, sample, STAFF } from "./support/people";
import { expect, test } from "./support/test";

test.beforeEach(async ({ desk, page }) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.link("People").click();
  await desk.link("Import spreadsheets").click();
  await new People(page, desk).import("People", STAFF);
});

test("bad rows are named, a second import changes nothing, and one is undone", async ({
  desk,
  page,
}) => {
  const people = new People(page, desk);
  const leftOut = people.section("Rows left out").getByRole("rowheader");
  await people.choose("Certificates", sample("bad-rows.csv"));
  await expect(people.counts).toHaveText(["1", "0", "0", "4"]);
  await expect(leftOut).toHaveText(["3", "4", "5", "6"]);
  await desk.audit();
  await people.apply();
  await expect(leftOut).toHaveCount(4);
  await desk.audit();

  await people.import("Certificates", sample("workbook.xlsx"));
  await people.choose("Certificates", sample("excel-brazil.csv"));
  await expect(people.counts).toHaveText(["0", "0", "6", "0"]);
  await people.apply();
  await expect(page.getByText("excel-brazil.csv changed no record.")).toBeVisible();

  const past = page.getByRole("row", { name: "workbook.xlsx" });
  await past.getByRole("button", { name: "Undo…" }).click();
  await desk.button("Undo import").click();
  await expect(past).toContainText("Undone by Ana Ribeiro");
  await people.choose("Certificates", sample("clean.csv"));
  await expect(people.counts).toHaveText(["5", "0", "1", "0"]);
  await desk.button("Cancel").click();

  await people.choose("Medical exams", sample("exams.csv"));
  await expect(page.getByLabel("F · CID")).toHaveValue("");
  await expect(people.section("What will change")).toContainText("Lúcia Magalhães");
  await expect(page.getByRole("main")).not.toContainText("M54.5");
});

test("a matrix asks what its dates are, and an officer attests what it lacks", async ({
  desk,
  page,
}) => {
  const people = new People(page, desk);
  await people.choose("Certificates", sample("matrix.csv"));
  await expect(people.section("A question first")).toBeVisible();
  await expect(desk.button("Import")).toBeDisabled();
  await desk.audit();
  await desk.button("When it was completed").click();

  const height = people.section("Courses").getByRole("row", { name: "NR-35" });
  await height.getByRole("button", { name: "Attest…" }).click();
  await desk.dialog.getByLabel("Hours").fill("8");
  await desk.dialog.getByLabel("Delivery").selectOption("In person");
  await desk.audit();
  await desk.button("Attest").click();
  await expect(height).toContainText("You attest: 8 h, In person");
  await expect(desk.button("Import")).toBeEnabled();
  await desk.audit();
  await people.apply();

  await desk.link("All people").click();
  await page.getByLabel("Name, number or employer").fill("00104");
  await expect(people.matrix.getByRole("rowheader")).toHaveText([/00104/]);
  await people.row("00104").getByRole("link").click();
  const certificates = people.section("Certificates").getByRole("row");
  await expect(certificates.filter({ hasText: "attested by Ana Ribeiro" })).toHaveText([/NR-35/]);
  await desk.audit();
});

test("a corrected column and course are remembered", async ({ desk, page }) => {
  const people = new People(page, desk);
  const sheet = csv("odd.csv", ["Matrícula;Curso;Feito no dia", `104;Fogo I;${daysAgo(9)}`]);
  await people.choose("Certificates", sheet);
  await expect(people.section("A question first")).toBeVisible();
  await page.getByLabel("C · Feito no dia").selectOption("completedOn");
  await desk.button("Change…").click();
  await desk.dialog.getByLabel("Fogo I").selectOption("FIRE");
  await desk.audit();
  await desk.button("Use these courses").click();
  await people.apply();

  await people.choose("Certificates", sheet);
  await expect(people.counts).toHaveText(["0", "0", "1", "0"]);
  await expect(people.section("Courses").getByRole("rowheader")).toHaveText("Fire-fighting");
});

test("a column that could stop someone is not dropped unseen", async ({ desk, page }) => {
  const people = new People(page, desk);
  const rows = [
    "Matrícula;Data do exame;Resultado;Validado pela enfermagem",
    `104;${daysAgo(9)};Apto;sim`,
  ];
  await people.choose("Medical exams", csv("notes.csv", rows));
  await expect(people.section("A question first")).toContainText("Validado pela enfermagem");
  await desk.audit();
  await desk.button("Leave column D out").click();
  await expect(people.counts).toHaveText(["1", "0", "0", "0"]);
});

test("a long list is read to its end, and a file over 50 MB is not sent", async ({
  aval,
  desk,
  page,
}) => {
  const people = new People(page, desk);
  const huge = join(aval.folder, "huge.csv");
  await writeFile(huge, "");
  await truncate(huge, 50_000_001);
  await people.choose("People", huge);
  await expect(page.getByRole("alert")).toContainText("huge.csv is over 50 MB.");

  // The column that is dropped takes the file past the size of an ordinary call.
  const rows = Array.from({ length: 120 }, (_, n) => `${n + 100};Zé ${n + 100};`);
  rows.push(`220;Zé 220;${"x".repeat(1_200_000)}`);
  await people.choose("People", csv("many.csv", ["Matrícula;Nome;Notas", ...rows]));
  await page.getByLabel("Contractor, if the sheet").fill("Andaimes Sul");
  await expect(people.section("What will change")).toContainText("ANDAIMES-SUL/100");
  await people.apply();

  await desk.link("All people").click();
  await expect(async () => {
    await people.matrix.getByRole("rowgroup").press("End");
    await expect(people.row("Zé 220")).toBeVisible({ timeout: 500 });
  }).toPass({ timeout: 30_000 });
});
