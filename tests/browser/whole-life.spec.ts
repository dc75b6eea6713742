import { FirstRun, OFFICERS } from "./support/first-run";
import { skipAhead } from "./support/job";
import { csv, daysAgo, People, STAFF } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test.use({ demo: false });

test("from an empty folder and spreadsheets to a closed permit", async ({
  aval,
  server,
  desk,
  page,
}) => {
  const people = new People(page, desk);
  const permits = new Permits(page, desk);
  const { form } = permits;
  const [rita, hugo] = OFFICERS;
  async function signTwice(): Promise<void> {
    await desk.button("Approve…").click();
    await desk.sign("Sign approval", rita.passphrase);
    await expect(desk.verdict).toContainText("Signature 2 of 2");
    await expect(desk.button("Print permit (PDF)")).toHaveCount(0);
    await desk.button("Someone else signs…").click();
    await desk.sign("Sign and release", hugo.passphrase);
    await expect(desk.headline).toHaveText("Released");
  }

  await test.step("set-up and import", async () => {
    await new FirstRun(page, desk).setUp();
    await people.import("People", STAFF);
    // Those who sign must be on file.
    const signers = OFFICERS.map(({ number, name }) => `${number};${name};Ativo`);
    await people.import("People", csv("safety.csv", ["Matrícula;Nome;Situação", ...signers]));
    const exams = [`104;${daysAgo(40)};APTO`, `231;${daysAgo(70)};Apto`];
    await people.import(
      "Medical exams",
      csv("aso.csv", ["Matrícula;Data ASO;Resultado", ...exams]),
    );
    const lapsed = `231;Brigada de Incêndio;${daysAgo(400)}`;
    await people.import("Certificates", csv("cursos.csv", ["Matrícula;Curso;Data", lapsed]));
    await desk.link("Go to the board").click();
  });

  await test.step("a new permit is blocked", async () => {
    await desk.button("New permit").click();
    await form.getByLabel("Title").fill("Weld a handrail");
    await form.getByLabel("Hot work").check();
    await form.getByLabel("Area").selectOption({ label: "Workshop" });
    await form.getByLabel("Gas test points").fill("rail");
    await permits.pick("Requested by", "João Conceição");
    await permits.pick("Add to the crew", "Sebastião Gonçalves");
    await permits.pick("Add to the crew", "Lúcia Magalhães");
    const watcher = form.getByRole("group", { name: "Lúcia Magalhães" });
    await watcher.getByLabel("Fire watch").check();
    await watcher.getByLabel("Worker").uncheck();
    await expect(watcher.getByRole("status")).toHaveText("Not cleared");
    await permits.submit("Request permit");

    await desk.button("Add risk analysis…").click();
    await permits.typeAnalysis("Sparks", "Fire blanket", "No");
    await permits.submit("Save analysis");
    // Its author cannot approve it.
    const run = new FirstRun(page, desk);
    await desk.button("Sign out").click();
    await run.signIn(hugo);
    await permits.open("Weld a handrail");
    await desk.button("Approve analysis…").click();
    await permits.submit("Approve analysis");
    await desk.button("Sign out").click();
    await run.signIn(rita);
    await permits.open("Weld a handrail");
    await permits.answerChecklist();
    await desk.button("Record gas test…").click();
    await permits.typeReadings();
    await permits.addDetector("SN-1");
    await permits.pick("Tested by", "João Conceição");
    await permits.submit("Record test");

    await desk.button("Check now").click();
    await expect(desk.headline).toHaveText("Blocked");
    await expect(desk.button("Approve…")).toHaveCount(0);
  });

  await test.step("it is mended, and two people sign", async () => {
    await desk.button("Record certificate…").click();
    await expect(form).toContainText("Lúcia Magalhães");
    await expect(form.getByLabel("Course")).toHaveValue("FIRE");
    await people.typeDay("Completed on", daysAgo(3));
    await desk.audit();
    await permits.submit("Save certificate");
    await desk.button("Check again").click();
    await signTwice();
  });

  await test.step("the paper says what was signed", async () => {
    const text = await permits.print();
    const execution = decodeURIComponent(page.url().split("/").at(-1) ?? "");
    const job = ["Refinaria São João", "Weld a handrail", "Workshop", "20.9", execution];
    for (const words of [...job, "Sebastião Gonçalves", "Lúcia Magalhães", rita.name, hugo.name])
      expect(text).toContain(words);
    expect(text).not.toContain("DEMO");
  });

  await test.step("it is suspended, and released again", async () => {
    await desk.link("Open permit").click();
    await desk.button("Suspend…").click();
    await form.getByLabel("Reason").fill("Rain");
    await permits.submit("Suspend now");
    await expect(permits.status).toHaveText("Suspended");
    await permits.answerChecklist();
    await desk.button("Check now").click();
    await signTwice();
  });

  await test.step("it is accepted, handed back, watched and closed", async () => {
    await desk.link("Open permit").click();
    await permits.tryToAccept("Sebastião Gonçalves");
    await permits.handBack();
    await skipAhead(aval, server, 61);
    await permits.inspect();
    await permits.close();
  });
});
