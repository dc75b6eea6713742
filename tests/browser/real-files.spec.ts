import { FirstRun, OFFICERS } from "./support/first-run";
import { csv, daysAgo, People } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test.use({ demo: false });

const PAYROLL = csv("folha.csv", [
  "Relação de funcionários;;;;;;",
  "Empresa;Matricula;Nome;Sobrenome;CPF;Sit. Folha;Dt. Demissao",
  "01;004410;Odete;Valadares;001.234.567-97; ;  /  /    ",
  "01;004427;Ivo;Quintanilha Reis;111.444.777-35; ;  /  /    ",
  "01;004433;Nara;Figueiró;529.982.247-25;F;  /  /    ",
  "Total de funcionários: 3;;;;;;",
]);
const EXAMS = csv("soc.csv", [
  "CPF;Tipo Exame;Exame;Data do Exame;Parecer do ASO;Data de Cancelamento",
  `123456797;Periódico;Exame Clínico;${daysAgo(20)};Liberado;`,
  `123456797;Periódico;Audiometria;${daysAgo(19)};Normal;`,
  `11144477735;Admissional;Exame Clínico;${daysAgo(30)};LIBERADO;`,
  `52998224725;Periódico;Exame Clínico;${daysAgo(9)};Liberado;${daysAgo(8)}`,
]);
const MATRIX = csv("matriz.csv", [
  "Colaborador;NR 23 - Brigada de Incêndio;NR-35 Trabalho em Altura",
  `ODETE VALADARES;;${daysAgo(50)}`,
  `Ivo Q. Reis;${daysAgo(40)};`,
  `Narinha;${daysAgo(40)};`,
]);

test("a site's own exports lead to a released permit, with no file edited", async ({
  desk,
  page,
}) => {
  const people = new People(page, desk);
  const permits = new Permits(page, desk);
  const run = new FirstRun(page, desk);
  const { form } = permits;
  const [rita, hugo] = OFFICERS;
  await run.setUp();

  await test.step("the payroll", async () => {
    let sending = 0;
    await people.choose("People", PAYROLL);
    await expect(people.section("A question first")).toContainText("Sit. Folha");
    await page.getByLabel("F · Sit. Folha").selectOption("status");
    await expect(people.section("A question first")).toContainText("or a contractor");
    await desk.audit();
    // The answers come faster than a slow link takes the file, and a server reads only two at once.
    await page.route("**/api/files", async (route) => {
      expect(++sending).toBe(1);
      await page.waitForTimeout(300);
      const response = await route.fetch();
      sending--;
      await route.fulfill({ response });
    });
    await page.getByLabel("Meaning of “01”").selectOption("The site itself");
    await page.getByLabel("Meaning of A blank cell").selectOption("ACTIVE");
    await page.getByLabel("Meaning of “F”").selectOption("ON_LEAVE");
    await expect(people.counts).toHaveText(["3", "0", "0", "0"]);
    await page.unrouteAll({ behavior: "wait" });
    await expect(people.section("What will change")).toContainText("***.234.567-**");
    await people.apply();
  });

  await test.step("the exams", async () => {
    await people.choose("Medical exams", EXAMS);
    const wordings = people.section("Wordings to explain");
    await expect(wordings.getByRole("rowheader")).toHaveText([/liberado/i]);
    await expect(wordings.getByRole("cell", { name: "2", exact: true })).toBeVisible();
    await desk.audit();
    await wordings.getByRole("combobox").selectOption("FIT");
    await expect(people.counts).toHaveText(["2", "0", "0", "2"]);
    await people.apply();
    const saved = page.waitForEvent("download");
    await desk.button("Save these rows").click();
    expect((await saved).suggestedFilename()).toBe("soc-to-mend.xlsx");
    await people.choose("Medical exams", await (await saved).path());
    await expect(people.counts).toHaveText(["0", "0", "0", "2"]);
    await desk.button("Cancel").click();
  });

  await test.step("the matrix", async () => {
    await people.choose("Certificates", MATRIX);
    await desk.button("When it was completed").click();
    await expect(people.counts).toHaveText(["0", "0", "0", "3"]);
    await desk.audit();
    await desk.button("Confirm the exact matches (1)").click();
    await page.getByLabel("Who is Ivo Q. Reis").selectOption("Ivo Quintanilha Reis (004427)");
    await page.getByLabel("Who is Narinha").selectOption("Someone else on file…");
    await permits.pick("Who it is", "Nara Figueiró");
    await permits.submit("Confirm");
    await expect(people.counts).toHaveText(["3", "0", "0", "0"]);
    await people.apply();
    await desk.link("Go to the board").click();
  });

  await test.step("the permit", async () => {
    await desk.button("New permit").click();
    await form.getByLabel("Title").fill("Weld a handrail");
    await form.getByLabel("Hot work").check();
    await form.getByLabel("Area").selectOption({ label: "Workshop" });
    await form.getByLabel("Gas test points").fill("rail");
    await permits.pick("Requested by", "Odete Valadares");
    await permits.pick("Add to the crew", "Odete Valadares");
    await permits.pick("Add to the crew", "Ivo Quintanilha Reis");
    const watcher = form.getByRole("group", { name: "Ivo Quintanilha Reis" });
    await watcher.getByLabel("Fire watch").check();
    await watcher.getByLabel("Worker").uncheck();
    await permits.submit("Request permit");
    await desk.button("Add risk analysis…").click();
    await permits.typeAnalysis("Sparks", "Fire blanket", "No");
    await permits.submit("Save analysis");
    await desk.button("Sign out").click();
    await run.signIn(hugo);
    await permits.open("Weld a handrail");
    await desk.button("Approve analysis…").click();
    await permits.submit("Approve analysis");
    await permits.answerChecklist();
    await desk.button("Record gas test…").click();
    await permits.typeReadings();
    await permits.addDetector("SN-1");
    await permits.pick("Tested by", "Odete Valadares");
    await permits.submit("Record test");
    await desk.button("Check now").click();
    await permits.release(hugo.passphrase, rita.passphrase);
    expect(await permits.print()).not.toMatch(/234\.?567\W?97/);
  });
});

test("a long import shows how far it is, and cancelling it leaves nothing", async ({
  desk,
  page,
}) => {
  const people = new People(page, desk);
  await new FirstRun(page, desk).setUp();
  const rows = Array.from({ length: 40_000 }, (_, row) => `${row + 100};Zé ${row}`);
  await people.choose("People", csv("all.csv", ["Matrícula;Nome", ...rows]));
  await expect(desk.button("Import")).toBeEnabled({ timeout: 60_000 });
  await desk.button("Import").click();
  await expect(page.getByRole("progressbar", { name: /Importing… .* of 40,000/ })).toBeVisible({
    timeout: 30_000,
  });
  await desk.button("Cancel").click();
  await expect(page.getByText("nothing was saved")).toBeVisible({ timeout: 30_000 });
  await desk.button("Cancel").click();
  await expect(page.getByText("Nothing has been imported yet.")).toBeVisible();
});
