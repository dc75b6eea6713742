import { readFile } from "node:fs/promises";

import { expect, type Locator, type Page } from "@playwright/test";

import { barriers } from "./accessibility";
import { PASSPHRASE } from "./installation";
import { TOKEN } from "./site";

/** What a person does at the console, by the roles and names that they would go by. */
export class Desk {
  readonly askBox: Locator;
  readonly inbox: Locator;
  readonly verdict: Locator;
  readonly headline: Locator;
  readonly evidence: Locator;
  readonly calls: Locator;
  readonly dialog: Locator;
  readonly signatures: Locator;
  readonly cutOff: Locator;

  constructor(readonly page: Page) {
    this.askBox = page.getByRole("search").getByRole("combobox");
    this.inbox = page.getByRole("navigation", { name: /^(Inbox|Entrada)$/ });
    this.verdict = page.getByRole("region", { name: /^(Verdict|Resultado)$/ });
    this.headline = this.verdict.getByRole("heading");
    this.evidence = page.getByRole("region", { name: /^(Evidence|Evidência)$/ });
    this.calls = page.getByRole("treegrid");
    this.dialog = page.getByRole("dialog");
    this.signatures = this.verdict.getByRole("listitem");
    this.cutOff = page.getByRole("alert").filter({ hasText: /^(Cut off|Sem conexão)/ });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name: string): Locator {
    return this.page.getByRole("link", { name, exact: true });
  }

  item(permit: string): Locator {
    return this.inbox.getByRole("link", { name: permit });
  }

  /** A long list draws only the rows in view. */
  async scrollTo(row: Locator): Promise<void> {
    const list = this.page.getByRole("main").locator(".list-scroller").last();
    await expect(async () => {
      if ((await row.count()) > 0) return;
      await list.evaluate((it) => {
        const atEnd = it.scrollTop + it.clientHeight >= it.scrollHeight - 1;
        it.scrollTop = atEnd ? 0 : it.scrollTop + it.clientHeight;
      });
      await expect(row).toBeAttached({ timeout: 250 });
    }).toPass({ timeout: 30_000, intervals: [0] });
    await row.scrollIntoViewIfNeeded();
  }

  async enterAs(name: string): Promise<void> {
    await this.page.getByRole("button", { name }).click();
    await expect(this.page.getByRole("banner")).toContainText(name);
  }

  async open(permit: string): Promise<void> {
    await this.item(permit).click();
    await expect(this.page.getByRole("heading", { level: 1 })).toContainText(permit);
  }

  async check(permit: string): Promise<void> {
    await this.open(permit);
    await this.page.getByRole("button", { name: /^(Check now|Verificar agora)$/ }).click();
    await expect(this.verdict).toBeVisible();
  }

  async ask(text: string): Promise<void> {
    await this.askBox.fill(text);
    await this.askBox.press("Enter");
  }

  tab(name: string): Locator {
    return this.page.getByRole("tab", { name });
  }

  /** From Settings, as the primary source of everything. */
  async connect(url: string): Promise<void> {
    await this.tab("Connections").click();
    await this.button("Add a connection…").click();
    await this.dialog.getByLabel("Address").fill(url);
    await this.dialog.getByLabel("Token", { exact: true }).fill(TOKEN);
    await this.button("Choose all").click();
    await this.button("Connect").click();
    await expect(this.dialog).toHaveCount(0);
  }

  /** In the open dialog. */
  async sign(action: string, passphrase = PASSPHRASE): Promise<void> {
    await this.dialog.getByLabel(/^(Passphrase of|Senha de)/).fill(passphrase);
    await this.button(action).click();
  }

  /** Downloads what the screen offers, and gives the file's text. */
  async export(kind: string, inDialog?: () => Promise<void>): Promise<string> {
    await this.button("Export…").click();
    await this.dialog.getByRole("radio", { name: kind }).check();
    await inDialog?.();
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button("Export").click(),
    ]);
    await expect(this.dialog.getByRole("status")).toContainText(file.suggestedFilename());
    await this.button("Close").click();
    return readFile(await file.path(), "utf8");
  }

  /** Run with AVAL_SHOTS set to a folder, to look at it. */
  async photograph(name: string): Promise<void> {
    const folder = process.env.AVAL_SHOTS;
    if (folder !== undefined) await this.page.screenshot({ path: `${folder}/${name}.png` });
  }

  /** What must hold on every screen, in both themes. */
  async audit(): Promise<void> {
    const { page } = this;
    expect(await page.content()).not.toContain("PRIVATE-");
    const overflow = await page.evaluate(() => {
      const { scrollWidth, scrollHeight } = document.documentElement;
      return [scrollWidth - innerWidth, scrollHeight - innerHeight];
    });
    expect(overflow, "the screen fits the window").toEqual([0, 0]);

    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      expect(await barriers(page), `axe, ${colorScheme}`).toEqual([]);
    }
  }
}
