import { catchNotifications } from "./support/notifications";
import { expect, test } from "./support/test";

const WAITS = "Something waits for you in Aval";

test("an approver is told once of what is new, also behind the lock", async ({
  aval,
  desk,
  page,
}) => {
  const told = await catchNotifications(page);
  await aval.as("carla", "check", "WP-1005");
  await desk.enterAs("Ana Ribeiro");
  await expect(page).toHaveTitle("(1) Aval");
  await desk.button("Turn on notifications").click();
  await desk.check("WP-1001");
  await expect(page).toHaveTitle("(2) Aval");
  await aval.as("carla", "check", "WP-1002");
  await expect.poll(() => told).toEqual([expect.stringContaining(`${WAITS}: WP-1002 · `)]);

  await page.clock.fastForward("10:30");
  await expect(page.getByText("3 checks wait for you.")).toBeVisible();
  await aval.as("carla", "check", "WP-1004");
  await expect(page.getByText("4 checks wait for you.")).toBeVisible();
  await expect(page).toHaveTitle("(4) Aval");
  await expect.poll(() => told.slice(1)).toEqual([`${WAITS}: Sign in to see.`]);
  await expect(page.getByText("WP-100")).toHaveCount(0);

  await aval.as("edu", "user", "disable", "ana");
  await page.clock.fastForward("00:11");
  await expect(page.getByText("can no longer tell you when something waits")).toBeVisible();
  await expect(page).toHaveTitle("Aval");
});
