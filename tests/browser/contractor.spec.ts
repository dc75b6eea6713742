import { Desk } from "./support/desk";
import { catchNotifications } from "./support/notifications";
import { daysAgo, People } from "./support/people";
import { Permits } from "./support/permits";
import { expect, test } from "./support/test";

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

const DESKTOP = { viewport: { width: 1280, height: 800 }, hasTouch: false, isMobile: false };
const PLAN = {
  name: "Load plan.pdf",
  mimeType: "application/pdf",
  buffer: Buffer.from("%PDF-1.7\n%%EOF"),
};

test("a contractor's request from a phone is checked, signed by the area's authority and released", async ({
  browser,
  desk: phone,
  page,
  server,
}) => {
  test.slow();
  const own = new Permits(page, phone);
  const office = new Desk(await browser.newPage(DESKTOP));
  const theirs = new Permits(office.page, office);
  const wouldBlock = own.section("What would block it");
  const told = await catchNotifications(page);
  let id = "";

  await test.step("the requester sees only her own, and asks for a trench", async () => {
    await phone.enterAs("Rita Nogueira");
    await expect(
      page.getByRole("navigation", { name: "Your permits" }).getByRole("link"),
    ).toHaveText([/WP-1010/, /WP-1011/]);
    await phone.button("More").tap();
    await phone.button("Turn on notifications").tap();
    await phone.button("New permit").tap();
    await own.form.getByLabel("Title").fill("Trench for a drain");
    await own.form.getByLabel("Excavation").check();
    await own.form.getByLabel("Area").selectOption({ label: "Ilha de carregamento" });
    await own.form.getByLabel("Depth").fill("2");
    await own.form.getByLabel("Sides").selectOption("UNSUPPORTED");
    await own.pick("Add to the crew", "Davi Peixoto");
    await expect(own.form.getByRole("group", { name: "Davi Peixoto" })).toContainText("Cleared");
    await phone.photograph("request");
    await phone.audit();
    await own.submit("Request permit");
    id = (await page.getByRole("heading", { level: 1 }).innerText()).split(" ")[0] ?? "";
  });

  await test.step("she sees at once what would block it, and mends that", async () => {
    await expect(wouldBlock).toContainText("It would be blocked");
    await expect(wouldBlock).toContainText(/shor/);
    await phone.photograph("would-block");
    await phone.button("Edit permit…").tap();
    await own.form.getByLabel("Sides").selectOption("SHORED");
    await own.form.getByLabel("Ladder or ramp").selectOption("true");
    await own.form.getByLabel(/professional/i).fill("ART 77");
    await own.submit("Save");
    await own.section("Risk analysis").getByRole("button").tap();
    await own.typeAnalysis("Collapse", "Shoring", "No");
    await own.submit("Save analysis");
    const chooser = page.waitForEvent("filechooser");
    await phone.button("Attach a file…").tap();
    await (await chooser).setFiles(PLAN);
    await expect(phone.button(PLAN.name)).toBeVisible();
    await expect(wouldBlock).not.toContainText(/shor/);
    await phone.audit();
  });

  await test.step("her worker answers the checklist with a thumb", async () => {
    const field = new Desk(await browser.newPage());
    const job = new Permits(field.page, field);
    await field.page.goto(server.url);
    await field.enterAs("Davi Peixoto");
    await field.page.getByRole("link", { name: id }).tap();
    await field.button("Answer the checklist…").tap();
    await expect(job.form.getByRole("radio", { checked: true })).toHaveCount(0);
    await job.form.getByText("Yes", { exact: true }).first().tap();
    await field.button("Save 1 of 4").tap();
    await expect(job.form.getByRole("alert")).toHaveText("Item 2 has no answer yet.");
    await field.photograph("checklist");
    await field.audit();
    await field.button("Go back").tap();
    await job.answerChecklist();
    await expect(job.section("Checklist")).toContainText("Davi Peixoto");
    await field.page.close();
  });

  await test.step("an officer checks it, and cannot release it without the area's authority", async () => {
    await office.page.goto(server.url);
    await office.enterAs("Ana Ribeiro");
    await theirs.open(id);
    expect(await theirs.download(PLAN.name)).toBe(PLAN.buffer.toString());
    await office.button("Approve analysis…").click();
    await theirs.submit("Approve analysis");
    await expect(wouldBlock).toContainText("Nothing that can be known ahead.");
    await office.photograph("permit");
    await office.button("Check now").click();
    await expect(office.headline).toHaveText("Ready for release");
    await expect(office.signatures).toContainText("Carla Menezes");
    await expect(office.button("Approve and release…")).toHaveCount(0);
    await office.photograph("authority");
    await office.audit();
    await office.button("Sign out").click();
  });

  await test.step("the authority signs, and the requester hears", async () => {
    await office.enterAs("Carla Menezes");
    await office.open(id);
    await phone.link("Inbox").tap();
    await office.button("Approve and release…").click();
    await expect(office.dialog).toContainText("Yes to 4 of 4.");
    await office.photograph("signing");
    await office.sign("Sign and release");
    await expect(office.headline).toHaveText("Released");
    const news = page.getByRole("status").filter({ hasText: id });
    await expect(news).toContainText("It is released");
    await phone.photograph("news");
    await phone.audit();
    await news.getByRole("link").tap();
    await expect(own.status).toContainText("Released");
    await expect.poll(() => told.join()).toContain(`News of your permit: ${id}`);
    await office.page.close();
  });
});

test("what a contractor records of its people waits for an officer", async ({ desk, page }) => {
  const permits = new Permits(page, desk);
  await desk.enterAs("Rita Nogueira");
  await desk.link("People").tap();
  await expect(permits.section("People").getByRole("group")).toHaveCount(3);
  await page
    .getByRole("group", { name: "Davi Peixoto", exact: true })
    .getByRole("button", { name: /exam/ })
    .tap();
  await new People(page, desk).typeDay("Date", daysAgo(1));
  await permits.form.getByRole("radio", { name: "Fit", exact: true }).check();
  await permits.submit("Save exam");
  await desk.button("Close").tap();
  await expect(permits.section("Sent for confirmation").getByRole("group")).toHaveCount(2);
  await desk.button("Sign out").tap();

  await desk.enterAs("Ana Ribeiro");
  await desk.button("Review…").tap();
  await desk.photograph("submissions");
  await desk.audit();
  const sent = desk.dialog.getByRole("group", { name: /Davi Peixoto · .*xam/ });
  await sent.getByRole("button", { name: "Confirm" }).tap();
  await expect(sent).toHaveCount(0);
});
