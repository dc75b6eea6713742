import { expect, test } from "./support/test";

test("an untouched store verifies, and a head that it never had does not", async ({
  aval,
  desk,
  page,
}) => {
  await aval.release("WP-1002");
  const result = page.getByRole("region", { name: "Result" });
  await desk.enterAs("Dora Queiroz");
  await expect(page.getByRole("contentinfo")).toContainText("Not verified");
  await desk.link("Verify the journal").click();
  await page.getByLabel("Decide every check again").check();
  await desk.button("Verify now").click();
  await expect(result).toContainText("The record is intact");
  await expect(result).toContainText(/Signatures2Releases1Checks decided again[1-9]/);
  await expect(page.getByRole("contentinfo")).toContainText(/Journal intact at .* signatures: 2/);
  await desk.audit();

  await page.getByLabel("Expected head").fill("0123 4567 89ab cdef");
  await desk.button("Verify now").click();
  await expect(result).toContainText("The record fails verification");
  await expect(result).toContainText("0123456789abcdef");
});

test("an edited event stops releases until an administrator records why", async ({
  aval,
  desk,
  page,
}) => {
  const { executionId } = await aval.release("WP-1002");
  const first = `(SELECT min(seq) FROM entries WHERE stream = 'execution/${executionId}')`;
  const seq = await aval.sql(`UPDATE entries SET body = '[]' WHERE seq = ${first} RETURNING seq`);
  const result = page.getByRole("region", { name: "Result" });
  const alarm = page.locator(".alarm");
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Verify the journal").click();
  await desk.button("Verify now").click();
  await expect(result).toContainText(new RegExp(`First fault:\\D*${seq}\\b`));
  await expect(alarm).toBeVisible();
  await expect(desk.button("Record why…")).toHaveCount(0);
  await desk.audit();

  await desk.button("Sign out").click();
  await desk.enterAs("Eduardo Sá");
  await expect(page.getByRole("contentinfo")).toContainText("The journal fails verification");
  await desk.button("Record why…").click();
  await desk.dialog.getByLabel("Reason").fill("A script edited the store by mistake.");
  await desk.button("Record and resume releases").click();
  await expect(alarm).toHaveCount(0);

  await desk.link("Verify the journal").click();
  await desk.button("Verify now").click();
  await expect(result).toContainText("An administrator has recorded why.");
  await expect(result).toContainText("A script edited the store by mistake.");
  await expect(alarm).toHaveCount(0);
  expect((await aval.release("WP-1003")).state).toBe("COMPLETED");
});

test("a cancelled verification proves nothing", async ({ desk, page }) => {
  // The demo verifies at once, so this stands in for a store that takes minutes.
  let running = "";
  let stop = (): void => undefined;
  await page.route("**/api", async (route) => {
    const { id, request } = route.request().postDataJSON() as {
      id: string;
      request: { type: string; call?: string; stop?: boolean };
    };
    if (request.type === "verify") {
      running = id;
      await new Promise<void>((resolve) => (stop = resolve));
      return route.fulfill({ json: { type: "error", value: { code: "STOPPED", message: "" } } });
    }
    if (request.call !== running) return route.fallback();
    if (request.stop === true) stop();
    return route.fulfill({ json: { type: "progress", value: { done: 1200, total: 5000 } } });
  });
  await desk.enterAs("Dora Queiroz");
  await desk.link("Verify the journal").click();
  await desk.button("Verify now").click();
  await expect(page.getByText("1,200 of 5,000")).toBeVisible();
  await desk.audit();
  await desk.button("Cancel").click();
  await expect(page.getByRole("alert")).toContainText("Nothing has been proved.");
  await expect(page.getByRole("contentinfo")).toContainText("did not finish");
});
