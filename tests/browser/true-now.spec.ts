import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test("an approver is shown what decides, and is told before a signature is discarded", async ({
  aval,
  desk,
  page,
}) => {
  const superseded = await aval.as("ana", "check", "WP-1003");
  const waiting = await aval.as("ana", "check", "WP-1003");
  await aval.as("ana", "approve", waiting.executionId);
  await desk.enterAs("Bruno Tavares");

  await page.evaluate((id) => (location.hash = `#/inbox/executions/${id}`), superseded.executionId);
  await desk.button("Check again").click();
  await expect(desk.dialog).toContainText("signed by Ana Ribeiro. Checking again discards");
  await desk.audit();
  await desk.dialog.getByRole("button", { name: "Go back" }).click();
  expect((await aval.as("ana", "show", waiting.executionId)).approvedBy).toEqual(["ana"]);
  await new Permits(page, desk).open("WP-1003");
  await desk.button("Edit analysis…").click();
  await expect(desk.dialog).toContainText("signed by Ana Ribeiro. This change discards");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: /^Inbox/ }).click();
  await desk.check("WP-1009");
  await expect(page.getByRole("region", { name: /conflict/i })).toContainText(
    "Arco elétrico: Aterramento temporário",
  );
  await desk.audit();

  await desk.link("People").click();
  const row = page.getByRole("row", { name: "Sebastião" });
  await desk.scrollTo(row);
  await expect(row).toContainText("Not for confined space, electrical work");
  await desk.audit();
});

test("an auditor finds a person's part, and a replay shows no clash that never was", async ({
  aval,
  desk,
  page,
}) => {
  const { executionId } = await aval.release("WP-1004");
  const employee = { id: "900", name: "Inês Figueiró", employer: "Acme", status: "ACTIVE" };
  await aval.change("ana", { type: "employee.save", employee, new: true });
  await desk.enterAs("Dora Queiroz");
  await desk.link("Executions").click();
  await page.getByRole("textbox", { name: /^Person/ }).fill("ines");
  await expect(page.getByRole("button", { name: "Inês Figueiró" })).toHaveText([/Acme/, /EMP-105/]);
  await desk.audit();
  await page.getByRole("button", { name: "EMP-105" }).click();
  const parts = page.getByRole("region", { name: "Their part in permits" });
  await expect(parts, "WP-1001 was never checked").toContainText(/WP-1001.*Their part: worker/);
  await desk.audit();

  const { steps } = (await aval.as("dora", "replay", executionId)) as unknown as {
    steps: { step: number; message: string }[];
  };
  const vote = steps.find(({ message }) => message === "Ana Ribeiro approved.")?.step ?? 0;
  const told = [];
  for (const step of [vote, vote + 1]) {
    told.push(JSON.stringify(await aval.as("dora", "replay", executionId, "--step", String(step))));
  }
  expect(told.join()).toContain("Every signature is in");
  expect(told.join()).not.toContain("Waiting its turn");
});

test("a worker is swapped in a sandbox, for someone with all their records", async ({
  desk,
  page,
}) => {
  const permits = new Permits(page, desk);
  const worker = desk.dialog.getByRole("group", { name: "Crew 1" }).getByLabel("Person");
  async function swapIn(id: string, bringIn?: string): Promise<void> {
    await desk.button("Edit a record…").click();
    if (bringIn !== undefined) await permits.pick("Bring someone into the copy", bringIn);
    await worker.selectOption(id);
    await expect(desk.dialog).not.toContainText('{"');
    await desk.audit();
    await desk.button("Add step").click();
    await expect(desk.dialog).toHaveCount(0);
    await desk.button("Check again").click();
  }

  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1005");
  await desk.link("Sandbox").click();
  await desk.button("Copy and run").click();
  // He took its gas test, so the copy had his name and not his exam.
  await swapIn("EMP-101");
  await expect(page.getByRole("main")).toContainText("João Conceição");
  await expect(desk.headline).toHaveText("Ready for release");
  await swapIn("EMP-105", "Inês Figueiró");
  await expect(page.getByRole("tabpanel").last()).toContainText("Inês Figueiró");
  await expect(desk.headline).toHaveText("Ready for release");
});

test("a scenario loaded with a draft runs, and a stale proposal says what it undoes", async ({
  aval,
  desk,
  page,
}) => {
  const propose = async (setting: string, reason: string): Promise<string> =>
    (
      (await aval.as(
        "edu",
        "bundle",
        "propose",
        "--set",
        setting,
        "--reason",
        reason,
      )) as unknown as {
        hash: string;
      }
    ).hash;
  const [stale, later] = [
    await propose("shiftHours=10", "Shifts"),
    await propose("gas.coMax=20", "Less CO"),
  ];
  await aval.as("edu", "bundle", "evaluate", later);
  await aval.as("bruno", "bundle", "certify", later, "security,evaluation,production");
  await aval.as("bruno", "bundle", "activate", later);
  await desk.enterAs("Eduardo Sá");
  await page.evaluate((hash) => (location.hash = `#/bundles?hash="${hash}"`), stale);
  await expect(page.getByRole("article")).toContainText("It would undo “Less CO”");
  await desk.audit();

  await page.evaluate(() => (location.hash = "#/executions/compare"));
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: /^Load files/ }).click(),
  ]);
  const steps = [{ do: "check", permit: "WP-1", by: "first" }];
  const scenario = JSON.stringify({ site: "site.json", now: "2026-09-10T08:00:00-03:00", steps });
  await chooser.setFiles({
    name: "mine.json",
    mimeType: "application/json",
    buffer: Buffer.from(scenario),
  });
  await expect(page.getByRole("button", { name: "mine.json" })).toBeVisible();
  await desk.link("Simulator").click();
  await page.getByRole("button", { name: "Run the bundle's cases" }).click();
  await expect(page.getByRole("region", { name: "Scenarios" })).toContainText("cases/mine.json");
});
