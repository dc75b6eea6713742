import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { copyOfShipped, filesOf } from "./support/bundle";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test("a kind of work and a gas are renamed in the bundle, from form to paper", async ({
  aval,
  desk,
  otherDesk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  const folder = copyOfShipped(aval);
  const renamed = {
    HOT_WORK: "SPARK_WORK",
    "hot work": "spark work",
    "Hot work": "Spark work",
    h2s: "sulfide",
    "H₂S": "Sulfide",
  };
  for (const [name, text] of Object.entries(filesOf(folder))) {
    writeFileSync(
      join(folder, name),
      Object.entries(renamed).reduce((now, [from, to]) => now.replaceAll(from, to), text),
    );
  }
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.button("New permit").click();
  await form.getByLabel("Title").fill("Weld a handrail");
  await expect(form.getByLabel("Hot work")).toBeVisible();

  await test.step("it is activated while a form is open", async () => {
    async function openAs(name: string): Promise<void> {
      await otherDesk.button("Sign out").click();
      await otherDesk.enterAs(name);
      await otherDesk.link("Bundles").click();
      await otherDesk.page.getByRole("link", { name: "Our own names" }).click();
    }
    await otherDesk.enterAs("Eduardo Sá");
    await otherDesk.link("Bundles").click();
    await otherDesk.page.locator("input[webkitdirectory]").setInputFiles(folder);
    await otherDesk.dialog.getByLabel("Reason").fill("Our own names");
    await otherDesk.button("Propose").click();
    await otherDesk.button("Evaluate").click();
    await expect(
      otherDesk.page.getByText("They are kept, and are unknown to its rules."),
    ).toBeVisible();
    await otherDesk.audit();
    await openAs("Carla Menezes");
    await otherDesk.button("Certify…").click();
    await expect(otherDesk.dialog).toBeVisible();
    for (const box of await otherDesk.dialog.getByRole("checkbox").all()) await box.check();
    await otherDesk.sign("Certify");
    await otherDesk.button("Start a canary").click();
    await expect(otherDesk.button("Start a canary")).toHaveCount(0);
    await openAs("Bruno Tavares");
    await otherDesk.button("Activate…").click();
    await otherDesk.sign("Activate");
    await expect(form.getByLabel("Hot work")).toHaveCount(0);
    await expect(form.getByLabel("Title")).toHaveValue("Weld a handrail");
  });

  await form.getByLabel("Spark work").check();
  await form.getByLabel("Area").selectOption({ label: "Pátio" });
  await form.getByLabel("Gas test points").fill("rail");
  await permits.pick("Requested by", "Carla Menezes");
  await permits.pick("Add to the crew", "Otávio Brandão");
  await permits.pick("Add to the crew", "Renê Falcão");
  await form.getByRole("group", { name: "Renê Falcão" }).getByLabel("Fire watch").check();
  await form.getByRole("group", { name: "Renê Falcão" }).getByLabel("Worker").uncheck();
  await permits.submit("Request permit");
  await expect(permits.section("Permit")).toContainText("Spark work");

  await desk.button("Add risk analysis…").click();
  await permits.typeAnalysis("Sparks", "Fire blanket", "No");
  await permits.submit("Save analysis");
  const second = new Permits(otherDesk.page, otherDesk);
  await second.open("Weld a handrail");
  await otherDesk.button("Approve analysis…").click();
  await second.submit("Approve analysis");

  await desk.button("Record gas test…").click();
  const readings = { "O₂ (%)": "20.9", "LEL (%)": "0", "Sulfide (ppm)": "1.5", "CO (ppm)": "0" };
  for (const [label, value] of Object.entries(readings)) await form.getByLabel(label).fill(value);
  // The detectors on file do not measure a gas of that name.
  await permits.addDetector("SN-1");
  await permits.submit("Record test");
  await permits.answerChecklist();
  await desk.button("Check now").click();
  await expect(page.getByRole("button", { name: /^Sulfide 1.5 ppm/ })).toBeVisible();
  await permits.release();

  const text = await permits.print();
  expect(text).toMatch(/Spark work.*Sulfide.*1\.5/i);
  expect(text).not.toMatch(/hot work|H[₂2]S/i);

  // A permit from before is kept, and its work does not pass for any other.
  await permits.open("WP-1003");
  await expect(permits.section("Permit")).toContainText(/Work(HOT_WORK|Missing or unreadable)/);
  await desk.button("Edit permit…").click();
  await expect(form.getByLabel("Spark work")).not.toBeChecked();
});
