import { join } from "node:path";

import type { Call, NewAccount } from "../../ui/src/backend/generated";
import { filesOf } from "./support/bundle";
import type { Desk } from "./support/desk";
import { FirstRun, type Officer } from "./support/first-run";
import { ROOT } from "./support/installation";
import { People } from "./support/people";
import { Permits } from "./support/permits";
import type { Server } from "./support/server";
import { expect, test } from "./support/test";

const EXAMPLE = join(ROOT, "fixtures/bundles/confined-spaces");
const TIME_ZONE = "America/Chicago";
const DANA = {
  name: "Dana Whitlock",
  user: "dana",
  number: "1001",
  passphrase: "dana's own phrase",
};
const MARCUS = {
  name: "Marcus Oyelaran",
  user: "marcus",
  number: "1002",
  passphrase: "his own long phrase",
};

function accountOf({ number, ...officer }: Officer, ...more: string[]): NewAccount {
  return { ...officer, employeeId: number, roles: ["officer", "approver", ...more] };
}

/** Makes a site on these files, and signs Dana in, on a screen that is still in Portuguese. */
async function startSite(desk: Desk, server: Server, files: Record<string, string>): Promise<void> {
  const { page } = desk;
  const data: Call = {
    id: "set-up",
    token: null,
    language: "en",
    request: {
      type: "createSite",
      tenant: "bayside",
      name: "Bayside Terminal",
      timeZone: TIME_ZONE,
      admin: accountOf(DANA, "admin"),
      people: [accountOf(MARCUS)],
      areas: [{ id: "FARM", name: "Tank farm", adjacent: [] }],
      bundle: { files },
    },
  };
  const reply = await page.request.post(`${server.url}/api`, { data });
  expect(await reply.text()).toContain('"type":"site"');
  await page.reload();
  await page.getByLabel("Usuário").fill(DANA.user);
  await page.getByLabel("Senha", { exact: true }).fill(DANA.passphrase);
  await desk.button("Entrar").click();
}

test.describe("on the example bundle", () => {
  test.use({ demo: false, locale: "pt-BR" });

  test("benzene and an old inspection block a permit until both are mended", async ({
    server,
    desk,
    page,
  }) => {
    const people = new People(page, desk);
    const permits = new Permits(page, desk);
    const run = new FirstRun(page, desk);
    const { form } = permits;
    // No month is the 20th, so this day can be read only one way.
    const lastMonth = new Date(new Date().getFullYear(), new Date().getMonth() - 1, 20);
    const lately = lastMonth.toLocaleDateString("en-US", {
      day: "2-digit",
      month: "2-digit",
      year: "numeric",
    });
    async function testForGas(benzene: string): Promise<void> {
      await desk.button("Record gas test…").first().click();
      const readings = {
        "O₂ (%)": "20.9",
        "LFL (%)": "0",
        "H₂S (ppm)": "0",
        "CO (ppm)": "0",
        "Benzene (ppm)": benzene,
      };
      for (const [label, value] of Object.entries(readings))
        await form.getByLabel(label).fill(value);
      await expect(form.getByLabel("bump-tested")).toHaveCount(0);
      await desk.audit();
      await permits.submit("Record test");
    }

    await test.step("the site speaks English to a Brazilian browser", async () => {
      await startSite(desk, server, filesOf(EXAMPLE));
      await expect(desk.link("Plant")).toBeVisible();
      await expect(page.getByLabel("Language")).toHaveCount(0);
    });

    await test.step("its people and inspections are imported", async () => {
      await desk.link("Plant").click();
      await desk.link("Import spreadsheets").click();
      await expect(page.getByRole("button", { name: /^\d\. / })).toHaveText([
        /People/,
        /Inspections/,
        /Areas/,
      ]);
      await people.import("People", `${EXAMPLE}-sheets/people.csv`);
      await people.import("Inspections", `${EXAMPLE}-sheets/inspections.csv`);
      await desk.link("People").click();
      await expect(people.row("Tom Brannigan")).toBeVisible();
      await desk.audit();

      const inspections = people.section("Inspections");
      await desk.link("Plant").click();
      await expect(inspections.getByRole("row", { name: "TK-102" })).toContainText(
        /Apr 22, 2025.*Failed/,
      );
      await desk.button("Record inspection…").click();
      await form.getByLabel("Equipment tag").fill("HOIST-1");
      await people.typeDay("Inspected on", lately);
      await form.getByLabel("Passed").check();
      await form.getByLabel("Inspector").fill("S. Ferrell");
      await permits.submit("Save inspection");
      await desk.audit();
      await page.getByLabel("Equipment tag").fill("hoist");
      await expect(inspections.getByRole("rowheader")).toHaveText(["HOIST-1"]);
    });

    await test.step("a permit is written", async () => {
      await desk.link("Board").click();
      await desk.button("New permit").click();
      await form.getByLabel("Title").fill("Look inside the tank");
      await form.getByLabel("Permit space entry").check();
      await form.getByLabel("Area").selectOption({ label: "Tank farm" });
      await form.getByLabel("Equipment").fill("HOIST-1\nTK-101");
      await form.getByLabel("Gas test points").fill("manway");
      await permits.pick("Requested by", "Priya Lindqvist");
      await permits.pick("Add to the crew", "Tom Brannigan");
      const outside = { "Keisha Vandermeer": "Attendant", "Wade Kowalczyk": "Entry supervisor" };
      for (const [name, role] of Object.entries(outside)) {
        await permits.pick("Add to the crew", name);
        await form.getByRole("group", { name }).getByLabel(role).check();
        await form.getByRole("group", { name }).getByLabel("Entrant").uncheck();
      }
      await desk.audit();
      await permits.submit("Request permit");

      await desk.button("Add risk analysis…").click();
      await permits.typeAnalysis("Vapour", "Forced air", "Yes");
      await form.getByLabel("Why there is nothing to isolate").fill("Its lines were removed");
      await permits.submit("Save analysis");
      await desk.button("Sign out").click();
      await run.signIn(MARCUS);
      await permits.open("Look inside the tank");
      await desk.button("Approve analysis…").click();
      await permits.submit("Approve analysis");
      await testForGas("4");
      await expect(permits.section("Inspections")).toContainText("Mar 14, 2025");
      await desk.audit();
      await page.setViewportSize({ width: 390, height: 844 });
      await desk.audit();
      await page.setViewportSize({ width: 1280, height: 720 });
    });

    await test.step("it is blocked, and mended from its findings", async () => {
      await desk.button("Check now").click();
      await expect(desk.headline).toHaveText("Blocked");
      await expect(page.getByRole("button", { name: /^Benzene 4 ppm/ })).toContainText("Fails");
      await expect(page.getByRole("button", { name: /^H₂S 0 ppm/ })).not.toContainText("Fails");
      await expect(page.getByRole("button", { name: /TK-101 was last inspected/ })).toBeVisible();
      await desk.audit();

      await desk.button("Record inspection…").click();
      await expect(form.getByLabel("TK-101")).toBeChecked();
      await expect(form).toContainText("On file: Inspection of Mar 14, 2025");
      await people.typeDay("Inspected on", lately);
      await form.getByLabel("Passed").check();
      await form.getByLabel("Inspector").fill("J. Okafor");
      await desk.audit();
      await permits.submit("Save inspection");
      await testForGas("0.2");
      await desk.button("Check again").click();
      await permits.release(MARCUS.passphrase, DANA.passphrase);
    });

    await test.step("its paper is the bundle's own", async () => {
      const text = await permits.print();
      for (const words of ["Benzene", "0.2", "Inspections", "TK-101", "J. Okafor", lately])
        expect(text).toContain(words);
      expect(text).not.toMatch(/\bNR\b|[ãõçáéíóúâêô]|Brasil|\b(de|para|trabalho)\b/i);
    });
  });

  test("fields and gases that a bundle adds are asked for, shown and copied", async ({
    server,
    desk,
    page,
  }) => {
    const people = new People(page, desk);
    const permits = new Permits(page, desk);
    const { form } = permits;
    const files = filesOf(EXAMPLE);
    // A site starts only on a bundle that passes its cases, so their tests must read the new gases.
    for (const [name, text] of Object.entries(files)) {
      if (name.startsWith("cases/"))
        files[name] = text.replaceAll('"benzene":', '"toluene": 0, "xylene": 0, "ammonia": 0, $&');
    }
    const schema = JSON.parse(files["records.schema.json"] ?? "") as {
      $defs: Record<"Permit" | "GasTest", { properties: Record<string, unknown> }>;
    };
    const { Permit: permit, GasTest: gasTest } = schema.$defs;
    permit.properties.reach = { type: "number", minimum: 0, "x-unit": "ft" };
    for (const gas of ["toluene", "xylene", "ammonia"])
      gasTest.properties[gas] = gasTest.properties.benzene;
    const labels = 'reach = "Reach"\ntoluene = "Toluene"\nxylene = "Xylene"\nammonia = "Ammonia"\n';
    await startSite(desk, server, {
      ...files,
      "records.schema.json": JSON.stringify(schema),
      "messages/en.toml": (files["messages/en.toml"] ?? "").replace(
        "[words]\n",
        `[words]\n${labels}`,
      ),
    });
    await desk.link("People").click();
    await desk.link("Import spreadsheets").click();
    await people.import("People", `${EXAMPLE}-sheets/people.csv`);

    await desk.link("Board").click();
    await desk.button("New permit").click();
    await form.getByLabel("Title").fill("Wash the tank");
    await form.getByLabel("Tank cleaning").check();
    await form.getByLabel("Area").selectOption({ label: "Tank farm" });
    await form.getByLabel("Gas test points").fill("manway");
    await form.getByLabel("Reach (ft)").fill("12.5");
    await permits.pick("Requested by", "Priya Lindqvist");
    await permits.pick("Add to the crew", "Tom Brannigan");
    await permits.submit("Request permit");
    await expect(permits.section("Permit")).toContainText("Reach12.5 ft");
    await desk.button("Record gas test…").click();
    await form.getByLabel("Ammonia (ppm)").fill("30");
    await desk.audit();
    await permits.submit("Record test");
    await expect(page.getByRole("cell", { name: "30 ppm (Outside the limits)" })).toBeVisible();
    await desk.audit();
    await desk.button("Copy…").click();
    await expect(form.getByLabel("Reach (ft)")).toHaveValue("12.5");
    await desk.button("Go back").click();

    await desk.button("Check now").click();
    await expect(page.getByRole("button", { name: /^Ammonia 30 ppm/ })).toContainText("Fails");
    await desk.audit();
    await desk.tab("Permit").click();
    await expect(page.getByRole("tabpanel")).toContainText(/Reach12.5/);
    await desk.audit();
  });
});
