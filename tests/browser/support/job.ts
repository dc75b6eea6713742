import { expect, type Locator, type Page } from "@playwright/test";

import type { Desk } from "./desk";
import { FirstRun } from "./first-run";
import { type Installation, PASSPHRASE } from "./installation";
import { Permits } from "./permits";
import type { Server } from "./server";

/** What someone on the crew does on a job's page. */
export class JobPage {
  readonly word: Locator;
  readonly why: Locator;
  readonly notices: Locator;
  readonly permits: Permits;
  private readonly page: Page;

  constructor(private readonly desk: Desk) {
    const { page } = desk;
    this.page = page;
    this.word = page.getByRole("main").getByRole("status", { name: "May the work go on?" });
    this.why = page.getByRole("region", { name: "Why" });
    this.notices = page.getByRole("group", { name: "Recorded on this device" });
    this.permits = new Permits(page, desk);
  }

  signIn(user: string): Promise<void> {
    return new FirstRun(this.page, this.desk).signIn({ user, passphrase: PASSPHRASE });
  }

  /** As from the code on a printed permit. */
  async scan(server: Server, permit: string, site = "demo"): Promise<void> {
    await this.page.goto(`${server.url}/#/job/${permit}?site=${site}`);
  }

  entrant(name: string): Locator {
    return this.permits.section("Who is inside").getByRole("group", { name });
  }

  async enter(name: string): Promise<void> {
    await this.entrant(name).getByRole("button", { name: "In", exact: true }).click();
    await expect(this.entrant(name)).toContainText(/Inside \d+ min/);
  }

  async exit(name: string): Promise<void> {
    await this.entrant(name).getByRole("button", { name: "Out" }).click();
    await expect(this.entrant(name)).toContainText("Outside");
  }

  lock(name: string): Locator {
    return this.page
      .getByRole("region", { name: /^(Personal locks|Isolations)$/ })
      .getByRole("group", { name });
  }

  async hangLock(name: string): Promise<void> {
    await this.lock(name).getByRole("button", { name: "Hang lock" }).click();
    await expect(this.lock(name)).toContainText("On since");
  }

  /** With the point, the tester and the detector that the form offers. */
  async retest(readings?: Parameters<Permits["typeReadings"]>[0]): Promise<void> {
    await this.desk.button("Record gas test…").click();
    await this.permits.typeReadings(readings);
    await this.permits.submit("Record test");
  }

  /** In the open dialog. */
  async signAs(label: string, user: string): Promise<void> {
    const signer = this.permits.form.getByRole("group", { name: label });
    await signer.getByLabel("User name").fill(user);
    await signer.getByLabel("Passphrase").fill(PASSPHRASE);
  }

  /** Gives a list that grows with each sound and each vibration. */
  async listen(): Promise<string[]> {
    const heard: string[] = [];
    await this.page.exposeFunction("hear", (what: string) => heard.push(what));
    await this.page.evaluate(() => {
      const { hear } = window as unknown as { hear: (what: string) => unknown };
      navigator.vibrate = () => Boolean(hear("vibration"));
      OscillatorNode.prototype.start = () => void hear("sound");
      OscillatorNode.prototype.stop = () => undefined;
    });
    return heard;
  }
}

export async function addCrewAccount(
  aval: Installation,
  user: string,
  name: string,
  employee: string,
): Promise<void> {
  aval.env.AVAL_NEW_PASSPHRASE = PASSPHRASE;
  await aval.as(
    "edu",
    "user",
    "add",
    user,
    "--name",
    name,
    "--roles",
    "field",
    "--employee",
    employee,
  );
}

/** Restarts the server with its clock ahead, by libfaketime. `$LIB` is the dynamic linker's. */
export async function skipAhead(
  aval: Installation,
  server: Server,
  minutes: number,
): Promise<void> {
  await server.stop();
  Object.assign(aval.env, {
    LD_PRELOAD: "/usr/$LIB/faketime/libfaketimeMT.so.1",
    FAKETIME: `+${minutes}m`,
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  });
  await server.start();
}
