import { expect, type Locator, type Page } from "@playwright/test";

import type { Desk } from "./desk";

export interface Officer {
  name: string;
  user: string;
  number: string;
  passphrase: string;
}

export const OFFICERS = [
  { name: "Rita Lopes", user: "rita", number: "00007", passphrase: "rita's own phrase" },
  { name: "Hugo Prado", user: "hugo", number: "00012", passphrase: "hugo's own phrase" },
] as const;

/** What people do to set a site up, and to get into it. */
export class FirstRun {
  readonly sheet: Locator;

  constructor(
    private readonly page: Page,
    private readonly desk: Desk,
  ) {
    this.sheet = page.getByRole("region", { name: "Recovery code" });
  }

  /** From an empty folder to the import, with Rita signed in. Gives the recovery code. */
  async setUp(backupFolder = ""): Promise<string> {
    await this.nameSite();
    await this.page.getByLabel("Backup folder").fill(backupFolder);
    await this.next();
    await this.fillAccount(OFFICERS[0]);
    await this.next();
    await this.desk.button("Add an account…").click();
    await this.fillAccount(OFFICERS[1]);
    await this.desk.button("Add account").click();
    await this.next();
    await this.fillAreas();
    await this.desk.button("Create the site").click();
    return this.keepCode("Go on to import people");
  }

  async next(): Promise<void> {
    await this.desk.button("Next").click();
  }

  async nameSite(): Promise<void> {
    await this.page.getByRole("button", { name: "Set up my site" }).click();
    await this.page.getByLabel("Site name").fill("Refinaria São João");
    await this.page.getByLabel("Time zone").selectOption("America/Sao_Paulo");
  }

  async fillAccount({ name, user, number, passphrase }: Officer): Promise<void> {
    await this.page.getByLabel("Full name").fill(name);
    await this.page.getByLabel("User name").fill(user);
    await this.page.getByLabel("Employee number").fill(number);
    await this.typeTwice("Passphrase", passphrase);
  }

  async typeTwice(label: string, passphrase: string): Promise<void> {
    await this.page.getByLabel(label, { exact: true }).fill(passphrase);
    await this.page.getByLabel("Repeat the passphrase").fill(passphrase);
    await this.page.getByLabel("Repeat the passphrase").blur();
  }

  async fillAreas(): Promise<void> {
    await this.page.getByRole("textbox", { name: "Area 1" }).fill("Tank farm");
    await this.desk.button("Add another area").click();
    await this.page.getByRole("textbox", { name: "Area 2" }).fill("Workshop");
    await this.page.getByRole("checkbox", { name: "Tank farm" }).check();
  }

  async keepCode(onward: string): Promise<string> {
    const code = await this.sheet.getByRole("code").innerText();
    await this.page.getByLabel("I have printed it").check();
    await this.desk.button(onward).click();
    await expect(this.sheet).toHaveCount(0);
    return code;
  }

  async signIn({ user, passphrase }: Pick<Officer, "user" | "passphrase">): Promise<void> {
    await this.page.getByLabel("User name").fill(user);
    await this.page.getByLabel("Passphrase", { exact: true }).fill(passphrase);
    await this.desk.button("Sign in").click();
  }
}
