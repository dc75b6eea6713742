import { expect, test } from "./support/test";

test.describe("on a Brazilian machine", () => {
  test.use({ locale: "pt-BR" });

  test("a release is in Portuguese throughout, errors included", async ({ desk, page }) => {
    await expect(page.locator("html")).toHaveAttribute("lang", "pt-BR");
    await desk.audit();
    await desk.enterAs("Ana Ribeiro");
    await desk.check("WP-1002");
    await expect(page.getByRole("button", { name: /^O₂ 20,9%/ })).toBeVisible();
    await desk.audit();

    await desk.button("Aprovar…").click();
    await expect(desk.dialog).toContainText(/\d\d\/\d\d\/\d{4} \d\d:\d\d/);
    await desk.sign("Assinar aprovação", "outra senha");
    await expect(desk.dialog.getByRole("alert")).toContainText(/senha/i);
    await desk.audit();
    await desk.sign("Assinar aprovação");
    await desk.button("Outra pessoa assina…").click();
    await desk.sign("Assinar e liberar");
    await expect(desk.headline).toHaveText("Liberada");
  });
});

test("switching language rewords the open findings, and is remembered", async ({ desk, page }) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1007");
  await expect(desk.headline).toHaveText("Blocked");

  await page.getByLabel("Language").selectOption("Português");
  await expect(desk.headline).toHaveText("Bloqueada");
  await expect(desk.evidence).toContainText(/certificado/i);
  await page.getByLabel("Tema").selectOption("Escuro");

  await page.reload();
  await expect(desk.button("Entrar")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("times are the site's, wherever the reader is", async ({ desk, page }) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1001");
  await page.getByRole("tab", { name: "History" }).click();
  const time = page.getByRole("tabpanel").locator("time").first();
  const instant = new Date((await time.getAttribute("datetime")) ?? "");
  await expect(time).toContainText(
    instant.toLocaleTimeString("en-GB", { timeZone: "America/Sao_Paulo" }),
  );
});
