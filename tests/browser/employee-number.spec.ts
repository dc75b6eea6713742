import { PASSPHRASE } from "./support/installation";
import { expect, test } from "./support/test";

test("an account whose number finds nobody is corrected, with a second person", async ({
  desk,
  page,
}) => {
  const carla = page.getByRole("row", { name: "Carla Menezes" });
  async function renumber(number: string): Promise<void> {
    await carla.getByRole("button", { name: "Number…" }).click();
    await desk.dialog.getByLabel("Employee number").fill(number);
    await desk.button("Save number").click();
    await expect(desk.dialog.getByRole("alert")).toContainText(`Carla Menezes to ${number}`);
    await desk.dialog.getByLabel("Approver's user name").fill("bruno");
    await desk.dialog.getByLabel("Approver's passphrase").fill(PASSPHRASE);
    await desk.audit();
    await desk.button("Save number").click();
    await expect(desk.dialog).toHaveCount(0);
  }

  await desk.enterAs("Eduardo Sá");
  await expect(carla).toContainText("EMP-003");
  await expect(page.getByText("Finds nobody on file")).toHaveCount(0);
  await renumber("903");
  await expect(carla).toContainText(/903Finds nobody on file/);
  await desk.audit();
  await renumber("EMP-003");
  await expect(carla).toContainText("EMP-003");
  await expect(carla).not.toContainText("Finds nobody");
});
