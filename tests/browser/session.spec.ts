import { callOf } from "./support/calls";
import { PASSPHRASE } from "./support/installation";
import { expect, test } from "./support/test";

test("a wrong passphrase is refused, and the right one then works", async ({ desk, page }) => {
  await page.getByLabel("User name").fill("ana");
  await page.getByLabel("Passphrase").fill("not the one");
  await desk.button("Sign in").click();
  await expect(page.getByRole("alert")).toContainText(/passphrase/i);
  await expect(page.getByLabel("Passphrase")).toBeEmpty();
  await desk.audit();

  await page.getByLabel("Passphrase").fill(PASSPHRASE);
  await desk.button("Sign in").click();
  await expect(page.getByRole("banner")).toContainText("Ana Ribeiro");
});

test("an idle screen locks, even mid-signature, and reopens where it was", async ({
  desk,
  page,
}) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1001");
  await page.clock.fastForward("06:00");
  await desk.button("Approve and release…").click();
  await page.clock.fastForward("06:00");
  await desk.dialog.getByLabel("Passphrase of").fill(PASSPHRASE);

  await page.clock.fastForward("10:30");
  await expect(page.getByText("The screen locked after 10 idle minutes.")).toBeVisible();
  await expect(page.getByText("WP-1001")).toHaveCount(0);
  await desk.audit();

  await page.getByLabel("Passphrase").fill(PASSPHRASE);
  await desk.button("Sign in").click();
  await expect(desk.headline).toHaveText("Ready for release");
  await expect(desk.dialog).toHaveCount(0);
});

test("the sign-in is kept nowhere but in memory", async ({ desk, page }) => {
  await desk.enterAs("Ana Ribeiro");
  expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
  await page.reload();
  await expect(desk.button("Sign in")).toBeVisible();
});

test("a stale demo offers to start again", async ({ aval, desk, page }) => {
  await aval.as("ana", "check", "WP-1007");
  await expect(desk.button("Sign in")).toBeVisible();
  await expect(desk.button("Start the demo again…")).toHaveCount(0);

  await page.clock.fastForward("02:00:00");
  await expect(desk.button("Start the demo again…")).toBeVisible();
  await desk.audit();
  await desk.enterAs("Ana Ribeiro");
  await expect(desk.inbox.getByRole("heading")).toHaveText(["Blocked", "To be checked"]);
  await desk.button("Start the demo again…").click();
  await desk.audit();
  await desk.button("Start again").click();

  await desk.enterAs("Ana Ribeiro");
  await expect(desk.inbox.getByRole("heading")).toHaveText(["To be checked", "Recent"]);
});

test("an auditor reads, and is offered no change", async ({ aval, desk, page }) => {
  const { executionId } = await aval.as("ana", "check", "WP-1002");
  await aval.as("ana", "approve", executionId);
  await desk.enterAs("Dora Queiroz");
  await desk.open("WP-1001");
  await expect(page.getByText("A safety officer can start a check.")).toBeVisible();
  await expect(desk.button("Check now")).toHaveCount(0);

  await desk.open("WP-1002");
  await expect(desk.verdict).toContainText("Ana Ribeiro");
  await expect(
    page.getByRole("button", { name: /^(Approve|Cancel check|Check again)/ }),
  ).toHaveCount(0);
  await desk.audit();
});

test("a description that fails to load can be asked for again", async ({ desk, page }) => {
  const refusal = {
    type: "error",
    value: { code: "INTERNAL", message: "It could not be described." },
  };
  let refusing = true;
  await page.route("**/api", async (route) => {
    const { type } = callOf(route.request()).request;
    // A live update would ask again by itself, so none is let through.
    if (type === "changes") return;
    await (refusing && type === "description"
      ? route.fulfill({ json: refusal })
      : route.continue());
  });
  await page.getByRole("button", { name: "Ana Ribeiro" }).click();
  await expect(page.getByRole("alert")).toHaveText(refusal.value.message);
  refusing = false;
  await desk.button("Try again").click();
  await expect(desk.item("WP-1001")).toBeVisible();
});
