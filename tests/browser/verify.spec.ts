import { Permits } from "./support/permits";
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
  await expect(result).toContainText(/not what you typed.*0123456789abcdef.*Check the typing/);
  await expect(page.getByRole("contentinfo")).not.toContainText("fails verification");
  await expect(page.locator(".alarm")).toHaveCount(0);
  await desk.audit();
  await desk.button("Stop releases").click();
  await expect(result).toContainText("The record fails verification");
  await expect(page.locator(".alarm")).toBeVisible();
});

test("an edited event stops releases until an administrator records why", async ({
  aval,
  desk,
  page,
}) => {
  const { executionId } = await aval.release("WP-1002");
  const first = `(SELECT min(seq) FROM entries WHERE stream = 'execution/${executionId}')`;
  const seq = await aval.sql(`UPDATE entries SET body = x'00' WHERE seq = ${first} RETURNING seq`);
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

test("what a damaged entry may have changed is unknown until it is recorded again", async ({
  aval,
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const damageLast = (): Promise<string> =>
    aval.sql(
      "UPDATE entries SET body = x'00' WHERE seq = (SELECT max(seq) FROM entries) RETURNING seq",
    );
  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.button("Areas and alarms…").click();
  const area = desk.dialog.first().getByRole("listitem").first();
  const turn = async (action: string): Promise<void> => {
    await area.getByRole("button", { name: `${action}…` }).click();
    await permits.form.getByLabel("Reason").fill("Walked the area");
    await permits.submit(action);
  };
  await turn("Raise alarm");
  await turn("Clear alarm");
  await damageLast();
  await desk.button("Close").click();
  await desk.link("People").click();
  await desk.link("Lúcia Magalhães").click();
  const setStatus = async (status: string): Promise<void> => {
    await permits.section("Employment").getByRole("button").click();
    await permits.form.getByRole("radio", { name: status }).check();
    await permits.submit("Save person");
  };
  await setStatus("On leave");
  await setStatus("Active");
  await damageLast();
  await desk.link("Verify the journal").click();
  await desk.button("Verify now").click();
  await expect(page.locator(".alarm")).toBeVisible();
  await desk.button("Sign out").click();

  await desk.enterAs("Eduardo Sá");
  await desk.button("Record why…").click();
  await desk.dialog.getByLabel("Reason").fill("A bad disk.");
  await desk.button("Record and resume releases").click();
  await expect(page.getByRole("dialog", { name: "What must be recorded again" })).toBeVisible();
  await expect(desk.dialog).toHaveCount(1);
  await desk.audit();
  await desk.button("Close").click();
  await desk.button("Sign out").click();

  await desk.enterAs("Ana Ribeiro");
  await desk.link("Board").click();
  await desk.button("Areas and alarms…").click();
  await expect(area).toContainText(/Alarm state unknown.*Raise alarm…Clear alarm…/);
  await desk.audit();
  await turn("Clear alarm");
  await expect(area).not.toContainText("unknown");
  await desk.button("Close").click();
  await desk.link("People").click();
  await desk.link("Lúcia Magalhães").click();
  await expect(permits.section("Employment").locator("[data-tone=UNKNOWN]")).toBeVisible();
  await desk.audit();
  await setStatus("Active");
  await expect(permits.section("Employment")).toContainText("StatusActive");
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
