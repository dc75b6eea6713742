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
  await expect(desk.dialog.getByRole("alert")).toHaveText("Choose at least one capability.");
  await desk.button("Choose all").click();
  await desk.button("Connect").click();
  await expect(desk.dialog.getByRole("alert")).toContainText("no user name, password");
  await expect(token).toHaveValue(TOKEN);
  await desk.dialog.getByLabel("Allow plain HTTP").check();
  await expect(desk.dialog).toContainText("Anyone on the network could read");
  await desk.audit();

  await desk.dialog.getByLabel("Allow plain HTTP").uncheck();
  await desk.dialog.getByLabel("Address").fill(site.url);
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

test("a signer sees which facts came from a connected system", async ({ desk, page, site }) => {
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Connections").click();
  await desk.button("Add a connection…").click();
  await desk.dialog.getByLabel("Address").fill(site.url);
  await desk.dialog.getByLabel("Name").fill("Site register");
  await desk.dialog.getByLabel("Token", { exact: true }).fill(TOKEN);
  await desk.dialog.getByLabel("Gas tests").check();
  await desk.button("Connect").click();
  await expect(desk.dialog).toHaveCount(0);
  await desk.button("Sign out").click();

  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1002");
  await page.getByRole("button", { name: /Recent gas test/ }).click();
  await expect(desk.evidence).toContainText("Site register, a connected system");
  await desk.button("Approve…").click();
  const row = desk.dialog.getByRole("row", { name: "Site register (a connected system)" });
  await expect(row).toContainText("Gas tests");
  await row.scrollIntoViewIfNeeded();
  await desk.audit();
});

test("OAuth's audience and where its secret goes are kept, and shown again for editing", async ({
  desk,
  site,
}) => {
  await desk.enterAs("Eduardo Sá");
  await desk.tab("Connections").click();
  await desk.button("Add a connection…").click();
  await desk.dialog.getByLabel("Address").fill(site.url);
  await desk.dialog.getByLabel("Gas tests").check();
  await desk.dialog.getByLabel("Authentication").selectOption("oauth");
  await desk.dialog.getByLabel("Token address").fill(`${site.url}/token?p=plant`);
  await desk.dialog.getByLabel("Client id").fill("aval");
  await desk.dialog.getByLabel("The secret goes in").selectOption("client_secret_post");
  await desk.dialog.getByLabel("Audience").fill("permits");
  await desk.dialog.getByLabel("Client secret").fill(TOKEN);
  await desk.audit();
  await desk.button("Connect").click();
  await expect(desk.dialog).toHaveCount(0);

  await desk.button("Edit…").click();
  await desk.dialog.getByLabel("Authentication").selectOption("oauth");
  await expect(desk.dialog.getByLabel("The secret goes in")).toHaveValue("client_secret_post");
  await expect(desk.dialog.getByLabel("Audience")).toHaveValue("permits");
});
