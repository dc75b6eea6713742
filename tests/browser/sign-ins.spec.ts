import { watchCalls } from "./support/calls";
import { expect, test } from "./support/test";

const ENDED = "Your sign-in has ended.";

test("an administrator signs someone out everywhere", async ({ desk, otherDesk: ana, page }) => {
  await ana.enterAs("Ana Ribeiro");
  await desk.enterAs("Eduardo Sá");
  const row = page.getByRole("row", { name: "Ana Ribeiro" });
  await row.getByRole("button", { name: "Sign out everywhere…" }).click();
  await desk.button("Sign out everywhere").click();
  await expect(page.getByText("Ana Ribeiro has been signed out everywhere.")).toBeVisible();
  await expect(ana.page.getByText(ENDED)).toBeVisible();
});

test("signing out revokes that sign-in, and signing out everywhere the others", async ({
  server,
  desk,
  otherDesk,
  page,
}) => {
  const polls = watchCalls(page, "changes");
  await otherDesk.enterAs("Ana Ribeiro");
  await desk.enterAs("Ana Ribeiro");
  await expect(desk.item("WP-1001")).toBeVisible();
  const data = { id: "who", token: polls[0]?.token, language: "en", request: { type: "session" } };
  const whose = async (): Promise<unknown> =>
    (await page.request.post(`${server.url}/api`, { data })).json();
  expect(await whose()).toMatchObject({ value: { account: { user: "ana" } } });
  await desk.button("Sign out").click();
  await expect.poll(whose).toMatchObject({ value: { code: "SIGNED_OUT" } });
  await otherDesk.link("Board").click();
  await expect(otherDesk.page.getByRole("list", { name: "Permits by area" })).toBeVisible();

  await desk.enterAs("Ana Ribeiro");
  await desk.link("Settings").click();
  await desk.button("Sign out everywhere…").click();
  await desk.button("Sign out everywhere").click();
  await expect(desk.button("Sign in")).toBeVisible();
  await expect(otherDesk.page.getByText(ENDED)).toBeVisible();
});
