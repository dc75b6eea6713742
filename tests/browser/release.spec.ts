import { callOf } from "./support/calls";
import { expect, test } from "./support/test";

test("one signature releases a permit, and a wrong passphrase does not", async ({
  aval,
  desk,
  page,
}) => {
  const { executionId, binding } = await aval.as("ana", "check", "WP-1001");
  await desk.enterAs("Ana Ribeiro");
  await desk.open("WP-1001");
  await desk.button("Approve and release…").click();
  for (const words of [
    "Troca de telhas",
    "Cobertura do armazém",
    "Inês Figueiró",
    "This is the last signature.",
  ]) {
    await expect(desk.dialog).toContainText(words);
  }

  await desk.sign("Sign and release", "not the one");
  await expect(desk.dialog.getByRole("alert")).toContainText(/passphrase/i);
  await expect(desk.dialog.getByLabel("Passphrase of")).toBeEmpty();
  expect(await aval.as("ana", "show", executionId)).toMatchObject({ approvedBy: [] });
  await desk.audit();

  const sent = page.waitForRequest((request) => request.postData()?.includes('"sign"') === true);
  await desk.sign("Sign and release");
  expect((await sent).postDataJSON()).toMatchObject({ request: { binding } });
  await expect(desk.headline).toHaveText("Released");
  await expect(desk.calls).toContainText("workPermit.release");
  await desk.audit();
});

test("two people sign at one desk", async ({ aval, desk, page }) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.open("WP-1002");
  await desk.audit();
  await desk.check("WP-1002");
  await desk.button("Approve…").click();
  await expect(desk.dialog).toContainText("Nothing is released until another person signs too.");
  await desk.sign("Sign approval");
  await expect(desk.dialog).toHaveCount(0);
  await expect(desk.verdict.getByRole("listitem")).toHaveText([/Ana Ribeiro/, /Signature 2 of 2/]);
  await expect(desk.item("WP-1002")).toContainText(/\d+ min left/);
  await desk.audit();

  await desk.button("Someone else signs…").click();
  await expect(desk.dialog.getByRole("option")).toHaveText(["Bruno Tavares"]);
  await desk.sign("Sign and release");
  await expect(desk.headline).toHaveText("Released");
  await expect(page.getByRole("banner")).toContainText("Ana Ribeiro");

  const executionId = decodeURIComponent(page.url().split("/").at(-1) ?? "");
  expect(await aval.as("dora", "show", executionId)).toMatchObject({
    state: "COMPLETED",
    approvedBy: ["ana", "bruno"],
  });
});

test("the requester is told why she may not sign", async ({ desk }) => {
  await desk.enterAs("Carla Menezes");
  await desk.check("WP-1001");
  await expect(desk.verdict).toContainText(/request/i);
  await desk.audit();
  await desk.button("Someone else signs…").click();
  await expect(desk.dialog.getByRole("option")).toHaveText(["Ana Ribeiro", "Bruno Tavares"]);
});

test("too few signers is said at once", async ({ aval, desk }) => {
  await aval.as("edu", "user", "disable", "bruno");
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1002");
  await expect(desk.verdict.getByRole("alert")).toContainText("Too few people may sign this.");
  await desk.audit();
});

test("a rejection needs a reason, which the next signer is shown", async ({ desk }) => {
  await desk.enterAs("Bruno Tavares");
  await desk.check("WP-1004");
  await desk.button("Reject…").click();
  await desk.sign("Sign rejection");
  await expect(desk.dialog.getByText("Fill this in.")).toBeVisible();
  await desk.audit();

  const reason = "The <b>panel</b> is wet";
  await desk.dialog.getByLabel("Reason").fill(reason);
  await desk.sign("Sign rejection");
  await expect(desk.headline).toHaveText("Rejected");
  await desk.audit();

  await desk.button("Check again").click();
  await desk.button("Approve and release…").click();
  await expect(desk.dialog).toContainText("Rejected by Bruno Tavares");
  await expect(desk.dialog).toContainText(reason);
});

test("cancelling asks first", async ({ desk }) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1005");
  await desk.button("Cancel check…").click();
  await desk.button("Go back").click();
  await expect(desk.headline).toHaveText("Ready for release");

  await desk.button("Cancel check…").click();
  await desk.button("Cancel the check").click();
  await expect(desk.headline).toHaveText("Cancelled");
  await expect(desk.verdict.getByRole("button")).toHaveText(["Check again"]);
});

test("a conflict is resolved with a reason before anyone approves", async ({ desk, page }) => {
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1009");
  const claims = page.getByRole("region", { name: "Conflict" }).locator(".claim");
  await expect(claims).toHaveCount(2);
  await expect(desk.verdict.getByRole("button")).toHaveText(["Reject…", "Resolve conflict…"]);
  await desk.audit();

  await desk.button("Resolve conflict…").click();
  await expect(desk.dialog).toContainText("Why a person decides");
  await desk.dialog.getByLabel("Reason").fill("   ");
  await desk.sign("Sign resolution");
  await expect(desk.dialog.getByText("Fill this in.")).toBeVisible();
  await desk.audit();

  await desk.dialog.getByLabel("Reason").fill("A second electrician stands by");
  await desk.sign("Sign resolution");
  await desk.button("Approve…").click();
  await expect(desk.dialog).toContainText("Conflict resolved by Ana Ribeiro");
  await expect(desk.dialog).toContainText("A second electrician stands by");
  await desk.audit();
});

test("a signer is told when the disk filled after their signature", async ({ desk, page }) => {
  const summary = "This WAS recorded, but what follows from it is not finished.";
  await desk.enterAs("Ana Ribeiro");
  await desk.check("WP-1002");
  await desk.button("Approve…").click();
  // Stands in for the full disk, of which only the answer to the signature tells.
  await page.route("**/api", async (route) => {
    if (callOf(route.request()).request.type !== "sign") return route.fallback();
    const { type, value } = (await (await route.fetch()).json()) as { type: string; value: object };
    return route.fulfill({ json: { type, value: { ...value, state: "RUNNING", summary } } });
  });
  await desk.sign("Sign approval");
  await expect(desk.dialog).toHaveText([/^Signed, and not finished/]);
  await expect(desk.dialog.getByRole("alert")).toHaveText(summary);
});
