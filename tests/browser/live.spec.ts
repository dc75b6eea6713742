import { expect, test } from "./support/test";

test.beforeEach(async ({ desk }) => {
  await desk.enterAs("Ana Ribeiro");
});

test("a release from the command line shows as it happens", async ({ aval, desk }) => {
  await desk.open("WP-1002");
  const { executionId } = await aval.as("ana", "check", "WP-1002");
  await expect(desk.headline).toHaveText("Ready for release");
  await aval.as("ana", "approve", executionId);
  await expect(desk.verdict.getByRole("listitem").first()).toContainText("Ana Ribeiro");
  await aval.as("bruno", "approve", executionId);
  await expect(desk.headline).toHaveText("Released");
  await expect(desk.inbox.getByRole("heading", { name: "Recent" })).toBeAttached();
});

test("an update does not move the part of the inbox being read", async ({ aval, desk, page }) => {
  await page.setViewportSize({ width: 1280, height: 560 });
  await desk.item("WP-1008").evaluate((item) => item.scrollIntoView({ block: "end" }));
  const before = await desk.item("WP-1006").boundingBox();

  await aval.as("ana", "check", "WP-1009");
  await expect(desk.item("WP-1009")).toContainText(/conflict/i);
  await expect.poll(() => desk.item("WP-1006").boundingBox()).toEqual(before);
});

test("a signer is told when theirs becomes the last signature", async ({ aval, desk }) => {
  const { executionId } = await aval.as("ana", "check", "WP-1002");
  await desk.open("WP-1002");
  await desk.button("Approve…").click();
  await expect(desk.button("Sign approval")).toBeVisible();

  await aval.as("bruno", "approve", executionId);
  await expect(desk.dialog).toContainText("This is the last signature.");
  await expect(desk.button("Sign and release")).toBeVisible();
});

test("an open dialog never signs what came after it", async ({ aval, desk, page }) => {
  await desk.check("WP-1001");
  await desk.button("Approve and release…").click();
  await aval.as("bruno", "check", "WP-1001");
  await expect(desk.dialog.getByRole("alert")).toContainText(
    "This check changed after you opened it.",
  );
  await expect(desk.button("Sign and release")).toBeDisabled();

  await desk.button("Go back").click();
  await expect(desk.headline).toHaveText("Cancelled");
  await page.getByRole("link", { name: "Open the latest check" }).click();
  await expect(desk.headline).toHaveText("Ready for release");
});

test("a backend that stops is reported, and what it missed is caught up", async ({
  aval,
  server,
  desk,
  page,
}) => {
  const warning = page.getByText("Aval is not answering.");
  await expect(desk.item("WP-1007")).toBeAttached();
  await server.stop();
  await expect(warning).toBeVisible();
  await desk.audit();

  await aval.as("ana", "check", "WP-1007");
  await server.start();
  await expect(desk.item("WP-1007")).toContainText("NR-35");
  await expect(warning).toHaveCount(0);
});
