import { csv, People } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test("picking a tank fills in its points and hazards, and what is not on file is added on the spot", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const { form } = permits;
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.button("New permit").click();
  await form.getByLabel("Title").fill("Clean the tank");
  await form.getByLabel("Confined space").check();
  await permits.pickThing("Equipment", "TQ-12");
  await expect(form.getByLabel("Area")).toHaveValue("A-TANKS");
  await expect(form.getByLabel("Isolation points")).toHaveValue("TQ-12-IN\nTQ-12-OUT");
  await expect(form.getByLabel("Gas test points")).toHaveValue("top\nbottom");

  await form.getByRole("textbox", { name: "Equipment" }).fill("TQ-1");
  await desk.button("Add TQ-1 to the plant…").click();
  await expect(form.getByRole("status")).toContainText("Already on file: TQ-12");
  await form.getByLabel("Tag").fill("AG-12");
  await form.getByLabel("Name").fill("Agitator");
  await permits.answer("Confined space", "No");
  await form.getByLabel("Isolation points").fill("AG-12-MOTOR");
  await desk.photograph("new-asset");
  await desk.audit();
  await permits.submit("Save equipment");
  await expect(form.getByRole("group", { name: "AG-12" })).toContainText("Not confirmed");
  await expect(form.getByLabel("Isolation points")).toHaveValue("TQ-12-IN\nTQ-12-OUT\nAG-12-MOTOR");
  await desk.photograph("tank");
  await desk.audit();
  await permits.submit("Save as draft");

  await permits.section("Risk analysis").getByRole("button").click();
  await expect(form.getByLabel("Hazard 2")).toHaveValue("Vapores inflamáveis na borra");
  await expect(form.getByLabel("Control 2")).toHaveValue("");
  await desk.photograph("analysis");
  await desk.button("Go back").click();

  await desk.button("Record gas test…").click();
  await permits.addDetector("SN-9");
  await expect(form.getByRole("textbox", { name: "Detector" })).toHaveValue("SN-9");
  await desk.photograph("gas-test");
  await desk.button("Go back").click();

  await expect(permits.section("Equipment on file")).toContainText("Not confirmed");
  await desk.photograph("permit");
  await desk.button("AG-12").click();
  await desk.button("Confirm…").click();
  await permits.submit("Confirm");
  await expect(form).toContainText("Confirmed by Ana Ribeiro");
  await desk.photograph("asset");
  await desk.button("Close").click();
  await expect(permits.section("Equipment on file")).not.toContainText("Not confirmed");
  await desk.link("Plant").click();
  await expect(desk.button("AG-12")).toBeVisible();
  await desk.photograph("plant");
  await desk.audit();
});

test("confined spaces are imported, and an area is given its authority", async ({ desk, page }) => {
  const [permits, people] = [new Permits(page, desk), new People(page, desk)];
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Plant").click();
  await desk.link("Import spreadsheets").click();
  await desk.photograph("import");
  await people.import(
    "Confined spaces",
    csv("spaces.csv", ["Tag;Nome;Área;Pontos de amostragem", "V-7;Vaso;Pátio;topo"]),
  );
  await desk.link("Plant").click();
  await desk.tab("Confined spaces").click();
  await expect(page.getByRole("row", { name: "V-7" })).toContainText("Not confirmed");

  await desk.tab("Areas").click();
  const yard = page.getByRole("group", { name: "Pátio" });
  await yard.getByRole("button", { name: "Edit" }).click();
  await permits.form.getByRole("button", { name: /^Add to/ }).click();
  await permits.pick("Area authority 1", "Bruno Tavares");
  await desk.photograph("area");
  await permits.submit("Save area");
  await expect(yard).toContainText("Bruno Tavares");
  await desk.photograph("areas");
  await desk.audit();
});

test("a checklist is edited in a form, as a proposal", async ({ desk }) => {
  await desk.enterAs("Eduardo Sá");
  await desk.link("Bundles").click();
  const items = desk.page.getByRole("table", { name: "Checklists" });
  await items.getByText("Hot work · 4 items").click();
  await expect(items.getByText("Fire-fighting equipment is at hand")).toBeVisible();
  await desk.photograph("checklists");
  await desk.audit();
  await desk.button("Change the settings…").click();
  await desk.dialog.getByText(/^Hot work · \d+ items/).click();
  await desk.button("Add an item").click();
  await desk.dialog.getByLabel("5. English").fill("The drains are covered");
  await desk.dialog.getByLabel(/5\. .*Portuguese/).fill("Os drenos estão cobertos");
  await desk.photograph("checklist-settings");
  await desk.audit();
  await desk.dialog.getByRole("button", { name: /^Review/ }).click();
  const proposal = desk.dialog.last();
  await expect(proposal.getByRole("listitem")).toHaveText([
    /Hot work\s*Added: The drains are covered · Os drenos estão cobertos$/,
  ]);
  await proposal.getByLabel("Reason").fill("A fire began in a drain");
  await proposal.getByRole("button", { name: /^Propose/ }).click();
  await expect(desk.dialog).toHaveCount(0);
  await expect(desk.page.getByRole("main")).toContainText("Added: The drains are covered");
});
