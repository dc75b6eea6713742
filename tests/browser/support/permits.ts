import { readFile } from "node:fs/promises";

import { expect, type Locator, type Page } from "@playwright/test";

import type { Desk } from "./desk";
import { download, pdfText } from "./downloads";
import { daysAgo, People } from "./people";

type Readings = Partial<Record<"o2" | "lel" | "h2s" | "co", number>>;

/** What a person does on the board and on a permit's page. */
export class Permits {
  readonly standing: Locator;
  readonly status: Locator;
  /** The dialog on top. */
  readonly form: Locator;
  readonly stopped: Locator;

  constructor(
    private readonly page: Page,
    private readonly desk: Desk,
  ) {
    this.standing = page.getByRole("region", { name: "Where it stands" });
    this.status = this.standing.getByRole("heading");
    this.form = desk.dialog.last();
    this.stopped = page.getByRole("dialog", { name: "Work must stop" });
  }

  /** Opens a new permit from the board, and fills in its title, work and area. */
  async beginWelding(): Promise<void> {
    await this.desk.link("Board").click();
    await this.desk.button("New permit").click();
    await this.form.getByLabel("Title").fill("Weld a handrail");
    await this.form.getByLabel("Hot work").check();
    await this.form.getByLabel("Area").selectOption({ label: "Pátio" });
  }

  section(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  row(permit: string): Locator {
    return this.page
      .getByRole("list", { name: "Permits by area" })
      .getByRole("listitem")
      .filter({ has: this.page.getByRole("link", { name: permit }) });
  }

  async open(permit: string): Promise<void> {
    await this.desk.link("Board").click();
    await this.desk.scrollTo(this.row(permit));
    await this.row(permit).getByRole("link").click();
    await expect(this.standing).toBeVisible();
  }

  async pick(label: string, name: string): Promise<void> {
    await this.form.getByRole("textbox", { name: label }).fill(name);
    await this.form
      .getByRole("list", { name: "People found" })
      .getByRole("button", { name })
      .click();
  }

  async answer(question: string, answer: "Yes" | "No"): Promise<void> {
    await this.form.getByRole("group", { name: question }).getByLabel(answer).check();
  }

  /** In the open form: one hazard with its control, at low risk. */
  async typeAnalysis(hazard: string, control: string, rescuePlan: "Yes" | "No"): Promise<void> {
    await this.form.getByLabel("Hazard 1").fill(hazard);
    await this.form.getByLabel("Control 1").fill(control);
    await this.form.getByRole("radio", { name: "Low" }).check();
    await this.answer("Rescue plan", rescuePlan);
  }

  /** Whoever is signed in signs, and then a second person on the same screen. */
  async release(first?: string, second?: string): Promise<void> {
    await this.desk.button("Approve…").click();
    await this.desk.sign("Sign approval", first);
    await this.desk.button("Someone else signs…").click();
    await this.desk.sign("Sign and release", second);
    await expect(this.desk.headline).toHaveText("Released");
  }

  /** On the demo site's clock. Gives the time of day that was typed. */
  async typeMoment(label: string, ms: number): Promise<string> {
    const moment = new Date(ms).toLocaleString("en-GB", {
      dateStyle: "short",
      timeStyle: "short",
      timeZone: "America/Sao_Paulo",
    });
    await this.form.getByRole("group", { name: label }).getByRole("spinbutton").first().focus();
    await this.page.keyboard.type(moment.replace(/\D/g, ""));
    return moment.slice(-5);
  }

  /** In the open form. Whatever is not given reads as fresh air. */
  async typeReadings(readings: Readings = {}): Promise<void> {
    const { o2 = 20.9, lel = 0, h2s = 0, co = 0 } = readings;
    const typed = { "O₂ (%)": o2, "LEL (%)": lel, "H₂S (ppm)": h2s, "CO (ppm)": co };
    for (const [label, value] of Object.entries(typed))
      await this.form.getByLabel(label).fill(String(value));
  }

  /** In a gas test's form, on the demo site. */
  async pickDetector(): Promise<void> {
    // The last test's is there already, and is not searched for again.
    await this.form.getByRole("textbox", { name: "Detector" }).clear();
    await this.pickThing("Detector", "DG-01");
  }

  /** From a gas test's form: a sound detector that is not on file yet. */
  async addDetector(serial: string): Promise<void> {
    await this.form.getByRole("textbox", { name: "Detector" }).fill(serial);
    await this.desk.button(`Add ${serial} to the plant…`).click();
    await this.form.getByLabel("Make and model").fill("Four gases");
    for (const gas of await this.form.getByRole("checkbox").all()) await gas.check();
    await new People(this.page, this.desk).typeDay("Calibrated on", daysAgo(2));
    await this.submit("Save detector");
  }

  /** In the open form: one of the plant's things. */
  async pickThing(label: string, tag: string): Promise<void> {
    await this.form.getByRole("textbox", { name: label }).fill(tag);
    await this.form.getByRole("button", { name: new RegExp(`^${tag}\\b`) }).click();
  }

  /** From the permit's page, or from a finding: yes to each item, one at a time. */
  async answerChecklist(): Promise<void> {
    await this.page.getByRole("button", { name: /^(Answer|Open checklist)/ }).click();
    const yeses = this.form.getByRole("radio", { name: "Yes" });
    await expect(yeses.first()).toBeVisible();
    for (const yes of await yeses.all()) await yes.check();
    const count = await yeses.count();
    await this.submit(`Save ${count} of ${count}`);
  }

  /** From the permit's page. */
  async recordGasTest(readings: Readings, point?: string): Promise<void> {
    await this.desk.button("Record gas test…").click();
    if (point !== undefined) await this.form.getByLabel("Point").selectOption(point);
    await this.typeReadings(readings);
    await this.pickDetector();
    // The last tester is offered only if they are on the crew.
    if ((await this.form.getByRole("textbox", { name: "Tested by" }).inputValue()) === "")
      await this.pick("Tested by", "Conceição");
    await this.form.getByLabel("bump-tested").check();
    await this.submit("Record test");
  }

  /** Reads that a change has stopped this permit, and closes the dialog that says so. */
  async hearStopped(permit: string): Promise<void> {
    await expect(this.stopped.getByRole("alert")).toContainText(
      `Suspended because of this: ${permit}.`,
    );
    await this.stopped.getByRole("button", { name: "Close" }).click();
    await expect(this.stopped).toHaveCount(0);
  }

  /** In the open form: this person was briefed. */
  async tick(name: string): Promise<void> {
    await this.form.getByRole("checkbox", { name }).check();
  }

  /** From the permit's page, having briefed only who accepts. The dialog stays open if it is refused. */
  async tryToAccept(by: string): Promise<void> {
    await this.desk.button("Accept…").click();
    await this.tick(by);
    await this.form.getByRole("radio", { name: by }).check();
    await this.desk.button("Accept permit").click();
  }

  /** From the permit's page or the job's, as complete. */
  async handBack(): Promise<void> {
    await this.desk.button("Hand back…").click();
    await this.form.getByRole("radio", { name: "Complete", exact: true }).check();
    await this.submit("Hand back");
  }

  /** Once the fire watch's time is up. */
  async inspect(): Promise<void> {
    await this.desk.button("Final inspection…").click();
    await this.submit("Record inspection");
  }

  async close(): Promise<void> {
    await this.desk.button("Close permit…").click();
    await this.submit("Close permit");
    await expect(this.status).toHaveText("Closed");
  }

  /** Presses a dialog's button, and waits for that dialog to go. */
  async submit(action: string): Promise<void> {
    const button = this.desk.dialog.getByRole("button", { name: action, exact: true });
    await button.click();
    await expect(button).toHaveCount(0);
  }

  /** The printed permit's text, on one line. */
  async print(): Promise<string> {
    return pdfText(await download(this.desk, "Print permit (PDF)"));
  }

  async download(button: string): Promise<string> {
    return readFile(await download(this.desk, button), "utf8");
  }
}
