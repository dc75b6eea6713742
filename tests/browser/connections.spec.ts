import { TOKEN } from "./support/site";
import { expect, test } from "./support/test";

test("an administrator connects a system, tests it, edits it and disconnects it", async ({
  desk,
  page,
  site,
}) => {
  const card = page.getByRole("article", { name: "Plant" });
  const certificates = page.getByRole("row", { name: /^Certificates/ });
  const token = desk.dialog.getByLabel("Token", { exact: true });
  await desk.enterAs("Ana Ribeiro");
  await desk.open("WP-1001");
  await desk.button("Sign out").click();
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Connections").click();
  await expect(certificates).toContainText("Built-in register");

  await desk.button("Add a connection…").click();
  await desk.dialog.getByLabel("Address").fill(site.url.replace("//", "//user:word@"));
  await desk.dialog.getByLabel("Name").fill("Plant");
  await token.fill(TOKEN);
  await desk.button("Connect").click();
  await expect(desk.dialog.getByRole("alert")).toContainText("no user name, password");
  await expect(token).toBeEmpty();
  await desk.dialog.getByLabel("Allow plain HTTP").check();
  await expect(desk.dialog).toContainText("Anyone on the network could read");
  await desk.audit();

  await desk.dialog.getByLabel("Allow plain HTTP").uncheck();
  await desk.dialog.getByLabel("Address").fill(site.url);
  await token.fill(TOKEN);
  await desk.button("Connect").click();
  await expect(card).toContainText(site.url);
  await expect(certificates).toContainText("Plant");

  await desk.button("Edit…").click();
  await expect(desk.dialog.getByLabel("Authentication")).toHaveValue("keep");
  await desk.dialog.getByLabel("Mapping").fill("\n[unclosed");
  await desk.button("Save").click();
  await expect(desk.dialog.getByRole("alert")).toContainText(/mapping:2\b/);
  await desk.audit();
  await desk.dialog.getByLabel("Mapping").clear();
  await desk.dialog.getByLabel("Certificates").uncheck();
  await desk.button("Save").click();
  await expect(desk.dialog).toHaveCount(0);
  await expect(certificates).toContainText("Built-in register");

  site.down = /^\/areas/;
  await desk.button("Test…").click();
  await desk.dialog.getByLabel("Permit id").fill("WP-1002");
  await desk.button("Run the test").click();
  await expect(desk.dialog.getByRole("row", { name: /^Gas tests/ })).toContainText("Works");
  await expect(desk.dialog.getByRole("row", { name: /^Areas/ })).toContainText("Fails");
  await desk.audit();
  await desk.button("Close").click();
  expect(await page.content()).not.toContain(TOKEN);
  await desk.audit();

  await desk.button("Disconnect…").click();
  await desk.button("Disconnect").click();
  await expect(page.getByText("No system is connected.")).toBeVisible();
});
