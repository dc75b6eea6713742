import { expect, test } from "./support/test";

test.describe("on a site of format 1", () => {
  test.use({ format: 1 });

  test("one approver activates the new rules from the inbox", async ({ desk, page }) => {
    const offer = desk.inbox.getByRole("region", { name: "New rules" });
    await desk.enterAs("Dora Queiroz");
    await expect(offer).toContainText("New rules are required");
    await expect(offer).toContainText("An approver must do this.");
    await expect(offer.getByRole("button")).toHaveCount(0);
    await desk.button("Sign out").click();

    await desk.enterAs("Bruno Tavares");
    await expect(desk.button("Review and activate…")).toBeVisible();
    await desk.audit();
    await desk.button("Review and activate…").click();
    await expect(desk.dialog).toContainText(/suspends/);
    await expect(desk.dialog).toContainText(/Security.*Evaluation.*Production/);
    await expect(desk.link("See what changes")).toHaveAttribute("href", /bundles\?hash=/);
    await desk.sign("Certify and activate", "not Bruno's");
    await expect(desk.dialog.getByRole("alert")).toContainText(/passphrase/i);
    await desk.audit();
    await desk.sign("Certify and activate");
    await expect(desk.button("Certify and activate")).toHaveCount(0);
    await expect(offer).toHaveCount(0);

    await desk.link("Bundles").click();
    await expect(page.getByRole("article")).toContainText(/proposed by Aval.*Active/);
    await desk.audit();
  });
});
