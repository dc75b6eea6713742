import { readFile } from "node:fs/promises";

import { expect, type Locator, type Page } from "@playwright/test";

import type { Desk } from "./desk";

/** What a person does on the board and on a permit's page. */
export class Permits {
  readonly standing: Locator;
  readonly status: Locator;
  /** The dialog on top. */
  readonly form: Locator;

  constructor(
    private readonly page: Page,
    private readonly desk: Desk,
  ) {
    this.standing = page.getByRole("region", { name: "Where it stands" });
    this.status = this.standing.getByRole("heading");
    this.form = desk.dialog.last();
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

  /** From the permit's page. The dialog stays open if it is refused. */
  async tryToAccept(by: string): Promise<void> {
    await this.desk.button("Accept…").click();
    await this.form.getByRole("radio", { name: by }).check();
    await this.desk.button("Accept permit").click();
  }

  /** Presses a dialog's button, and waits for that dialog to go. */
  async submit(action: string): Promise<void> {
    const button = this.desk.dialog.getByRole("button", { name: action, exact: true });
    await button.click();
    await expect(button).toHaveCount(0);
  }

  async download(button: string): Promise<string> {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.desk.button(button).click(),
    ]);
    return readFile(await file.path(), "utf8");
  }
}
