import type { Route } from "@playwright/test";

import { callOf } from "./support/calls";
import { addCrewAccount, JobPage, skipAhead } from "./support/job";
import { expect, test } from "./support/test";

const [ATTENDANT, WORKER, SUPERVISOR] = ["Márcia Araújo", "Paulo D'Ávila", "João Conceição"];
const NEWCOMER = "Túlio Camargo";
const HOUR_MS = 3_600_000;

test("a desk and a phone run a confined-space job from briefing to closing", async ({
  aval,
  desk,
  phone,
}) => {
  const [job, office] = [new JobPage(phone), new JobPage(desk)];
  const { permits } = office;
  await addCrewAccount(aval, "marcia", ATTENDANT, "EMP-102");
  await aval.release("WP-1002");
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1002");
  await job.signIn("marcia");
  await phone.link("Job page").tap();
  const heard = await job.listen();

  await test.step("the crew is briefed one by one, and a worker with a lock on goes in", async () => {
    await expect(job.word).toHaveText("Not yet");
    await phone.button("Accept…").tap();
    await expect(phone.dialog).toContainText("Ventilação forçada");
    for (const name of [ATTENDANT, SUPERVISOR]) await job.permits.tick(name);
    await job.permits.submit("Accept permit");
    await expect(job.word).toHaveText("Go on");
    await expect(job.why).toContainText(`Must not work until briefed: ${WORKER}`);
    await expect(job.entrant(WORKER)).toContainText("Not briefed");
    await phone.button("Brief…").tap();
    await job.permits.tick(WORKER);
    await job.permits.submit("Record briefing");
    await expect(job.entrant(WORKER)).toContainText("No lock on");
    await job.hangLock(WORKER);
    await expect(job.lock(WORKER).getByRole("button")).toHaveCount(0);
    await job.enter(WORKER);
    await expect(permits.section("Who is inside")).toContainText("1 inside");
    await expect(phone.link("Call 193")).toHaveAttribute("href", "tel:193");
    await phone.audit();
    await desk.audit();
  });

  await test.step("a good retest changes nothing, and a bad one stops the work", async () => {
    await job.retest({ co: 3 });
    await expect(permits.section("Gas tests")).toContainText(/Márcia Araújo.*DG-01.*3 ppm/);
    await expect(job.word).toHaveText("Go on");
    expect(heard).toEqual([]);

    await permits.recordGasTest({ h2s: 40 }, "bottom");
    await permits.hearStopped("WP-1002");
    await expect(job.word).toHaveText("Stop");
    await expect(job.why).toContainText(new RegExp(`Get them out: ${WORKER}.*40`));
    await expect(job.why).toBeInViewport();
    await expect(permits.section("Alerts on this permit")).toContainText(WORKER);
    await expect.poll(() => [...new Set(heard)].sort()).toEqual(["sound", "vibration"]);
    await phone.audit();
    await phone.button("Silence").tap();
    await job.exit(WORKER);
    await expect(permits.section("Who is inside")).toContainText("Nobody inside");
  });

  await test.step("it is released again, and the worker is replaced", async () => {
    for (const point of ["top", "bottom"]) {
      await desk.button("Record gas test…").click();
      await permits.form.getByLabel("Point").selectOption(point);
      await permits.typeReadings();
      await permits.pick("Tested by", "Conceição");
      await permits.submit("Record test");
    }
    await permits.answerChecklist();
    await desk.button("Check now").click();
    await desk.button("Resolve conflict…").click();
    await desk.dialog.getByLabel("Reason").fill("The sludge was disturbed, and is now washed out");
    await desk.sign("Sign resolution");
    await permits.release();
    await desk.link("Open permit").click();
    await permits.tryToAccept(SUPERVISOR);
    await expect(job.word).toHaveText("Go on");

    await desk.button("Replace someone…").click();
    await permits.form.getByRole("radio", { name: WORKER }).check();
    await permits.pick("Who takes their place", NEWCOMER);
    await office.signAs("Approver", "bruno");
    await permits.submit("Sign and replace");
    await phone.button("Brief…").tap();
    await job.permits.tick(NEWCOMER);
    await job.permits.submit("Record briefing");
    await office.hangLock(NEWCOMER);
    await job.enter(NEWCOMER);
  });

  await test.step("it is handed back, the locks come off, and it is closed", async () => {
    await office.exit(NEWCOMER);
    await expect(job.entrant(NEWCOMER)).toContainText("Outside");
    await job.permits.handBack();
    await expect(job.word).toHaveText("Work is over");

    await office.lock(NEWCOMER).getByRole("button", { name: "Take off…" }).click();
    await permits.submit("Take lock off");
    await office.lock(WORKER).getByRole("button", { name: "Owner is absent…" }).click();
    await permits.form.getByLabel("Reason").fill("At the infirmary");
    await office.signAs("Approver 1", "ana");
    await office.signAs("Approver 2", "bruno");
    await desk.audit();
    await permits.submit("Sign and remove lock");
    await permits.close();

    const text = await permits.print();
    for (const words of ["WP-1002", "TQ-12", ATTENDANT, WORKER, NEWCOMER, "At the infirmary"])
      expect(text).toContain(words);
    expect(text).toMatch(/closed/i);
  });
});

test("hot work closes only after its fire watch has stayed and inspected", async ({
  aval,
  server,
  desk,
  phone,
}) => {
  const [job, { permits }] = [new JobPage(phone), new JobPage(desk)];
  await addCrewAccount(aval, "rene", "Renê Falcão", "EMP-108");
  await aval.release("WP-1003");
  await aval.change("ana", {
    type: "workPermit.accept",
    id: "WP-1003",
    by: "EMP-106",
    briefed: ["EMP-106"],
  });
  await job.scan(server, "WP-1003");
  await job.signIn("rene");
  await expect(job.word).toHaveText("Not yet");
  for (const act of ["Record gas test…", "Stop work"])
    await expect(phone.button(act)).toBeEnabled();
  await phone.button("Brief…").tap();
  for (const box of await phone.dialog.getByRole("checkbox").all()) await box.check();
  await job.permits.submit("Record briefing");
  await expect(job.word).toHaveText("Go on");
  await job.permits.handBack();
  await expect(job.word).toHaveText("Fire watch");
  await expect(job.permits.section("Fire watch")).toContainText(/Stay .* more/);
  await expect(phone.button("Final inspection…")).toHaveCount(0);
  await phone.audit();
  await desk.enterAs("Ana Ribeiro");
  await permits.open("WP-1003");
  await expect(permits.section("Fire watch")).toBeVisible();
  await expect(desk.button("Close permit…")).toHaveCount(0);

  // The phone's own clock stays where it was.
  await skipAhead(aval, server, 61);
  await job.permits.inspect();
  await expect(job.word).toHaveText("Work is over");
  await expect(permits.section("Fire watch")).toContainText("Renê Falcão");
  await permits.close();
});

test("a phone that is cut off never says go on, and loses nothing", async ({
  aval,
  server,
  phone,
}) => {
  const { page } = phone;
  const job = new JobPage(phone);
  const permitId = "WP-1002";
  const inside = job.permits.section("Who is inside");
  await addCrewAccount(aval, "marcia", ATTENDANT, "EMP-102");
  await aval.release(permitId);
  await aval.change("ana", { type: "workPermit.accept", id: permitId, by: "EMP-101" });
  await aval.change("ana", { type: "lock.record", permitId, employeeId: "EMP-103", on: true });
  await page.clock.setSystemTime(Date.now() - 3 * HOUR_MS);

  await test.step("the printed code opens its own site's permit only", async () => {
    await job.scan(server, permitId, "elsewhere");
    await job.signIn("marcia");
    await expect(page.getByText("This permit is another site's")).toBeVisible();
    await phone.button("Sign out").tap();
    await job.scan(server, permitId);
    await job.signIn("marcia");
    await expect(job.word).toHaveText("Go on");
  });

  await test.step("an answer that is merely old is no answer", async () => {
    const unanswered = (route: Route): unknown =>
      callOf(route.request()).request.type === "job" || route.fallback();
    await page.route("**/api", unanswered);
    // Held there, since a little later the live updates would give up too.
    const staleAt = (await page.evaluate(() => Date.now())) + 12_500;
    await page.clock.setFixedTime(staleAt);
    await expect(job.word).toHaveText("Cut off");
    await expect(job.entrant(WORKER).getByRole("button")).toHaveCount(0);
    await page.unroute("**/api", unanswered);
    await page.clock.setSystemTime(staleAt + 30_000);
    await job.enter(WORKER);
  });

  await test.step("the idle lock waits for the page to be left", async () => {
    await page.clock.fastForward("11:00");
    await expect(job.word).toHaveText("Go on");
    await phone.link("Open permit").tap();
    await expect(page.getByText("The screen locked after 10 idle minutes.")).toBeVisible();
    await job.signIn("marcia");
    await phone.link("Job page").tap();
    await expect(job.word).toHaveText("Go on");
  });

  const cutAt = Date.now();
  await test.step("what happens meanwhile is kept", async () => {
    await page.context().setOffline(true);
    await expect(job.word).toHaveText("Cut off");
    await phone.audit();
    await job.exit(WORKER);
    await expect(job.entrant(WORKER).getByRole("button")).toHaveCount(0);
    await job.retest({ lel: 35 });
    await expect(job.word).toHaveText("Stop");
    await phone.button("Silence").tap();
    await phone.button("Stop work").tap();
    await job.permits.submit("Stop now");
    await phone.button("Someone found inside…").tap();
    await phone.dialog.getByLabel("Name").fill("A firefighter");
    await job.permits.submit("Record and stop");
    await expect(job.why).toContainText("Get them out: A firefighter");
    await expect(job.notices).toContainText("4 records are waiting to be sent.");
    await phone.audit();
  });

  await test.step("it survives a reload, and arrives with its own times", async () => {
    const keptBy = Date.now();
    await page.goto("about:blank");
    await page.context().setOffline(false);
    await job.scan(server, permitId);
    await expect(page.getByText("4 records from a job are still on this device.")).toBeVisible();
    await job.signIn("marcia");
    await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
    await expect(inside).not.toContainText("To be sent");
    await expect(inside).toContainText(/1 inside.*Outside.*A firefighter/);
    await expect(job.permits.section("Gas tests")).toContainText("35%");
    await expect(job.word).toHaveText("Stop");

    const { since } = (await aval.as("ana", "muster")) as unknown as { since: string };
    // The phone knows the server's time only to within one answer's delay.
    expect(Date.parse(since)).toBeGreaterThan(cutAt - HOUR_MS);
    expect(Date.parse(since)).toBeLessThanOrEqual(keptBy);
  });
});

test("what one user left unsent stops the work for the next user of the phone", async ({
  aval,
  server,
  phone,
}) => {
  const { page } = phone;
  const job = new JobPage(phone);
  const permitId = "WP-1002";
  await aval.release(permitId);
  await aval.change("ana", { type: "workPermit.accept", id: permitId, by: "EMP-101" });
  await aval.change("ana", { type: "lock.record", permitId, employeeId: "EMP-103", on: true });
  await job.scan(server, permitId);
  await job.signIn("ana");
  await job.enter(WORKER);

  await page.context().setOffline(true);
  await phone.button("Stop work").tap();
  await job.permits.submit("Stop now");
  await phone.button("Silence").tap();
  await phone.button("Someone found inside…").tap();
  await phone.dialog.getByLabel("Name").fill("A firefighter");
  await job.permits.submit("Record and stop");
  await phone.button("Sign out").tap();
  await expect(job.word).toHaveCount(0);
  await page.goto("about:blank");
  await page.context().setOffline(false);
  await job.scan(server, permitId);
  await expect(page.getByText("2 records from a job are still on this device.")).toBeVisible();
  await job.signIn("carla");

  await expect(job.word).toHaveText("Stop");
  await expect(job.why).toContainText(/ana stopped the work.*not been sent/);
  await expect(job.why).toContainText(`Get them out: ${WORKER}, A firefighter`);
  await expect(job.entrant("A firefighter")).toContainText("To be sent");
  await phone.audit();
  await phone.photograph("left-unsent");

  await test.step("the next user sends them, and only then do they leave the phone", async () => {
    await expect(phone.button("Stop work")).toBeEnabled();
    await phone.button("Send in my name").tap();
    await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
    await expect(job.word).toHaveText("Stop");
    await expect(job.why).not.toContainText("not been sent");
    await expect(job.entrant("A firefighter")).toContainText("Found inside");
  });
});

test("a small phone shows each bar, each namesake and each bad value", async ({
  aval,
  server,
  phone,
}) => {
  const { page } = phone;
  const job = new JobPage(phone);
  const permitId = "WP-1002";
  await page.setViewportSize({ width: 360, height: 640 });
  await addCrewAccount(aval, "marcia", ATTENDANT, "EMP-102");
  await aval.release(permitId);
  await aval.change("ana", { type: "workPermit.accept", id: permitId, by: "EMP-101" });
  await aval.change("ana", { type: "lock.record", permitId, employeeId: "EMP-103", on: true });

  await test.step("another crew's permit is not to be worked on", async () => {
    await job.scan(server, "WP-1003");
    await job.signIn("marcia");
    await expect(page.getByRole("heading", { name: "Do not work on WP-1003" })).toBeVisible();
    await expect(phone.link("Open permit")).toHaveCount(0);
    await phone.photograph("unseen");
  });

  await test.step("an emptied space is not green until it is tested again", async () => {
    await job.scan(server, permitId);
    await job.enter(WORKER);
    await job.exit(WORKER);
    await expect(job.word).toHaveText("No entry yet");
    await expect(job.why).toContainText(/test/i);
    await phone.photograph("no-entry");
  });

  await test.step("a bad value is marked before it is saved, and a complaint is in view", async () => {
    await phone.button("Record gas test…").tap();
    await job.permits.typeReadings({ h2s: 40 });
    await phone.dialog.getByRole("textbox", { name: "Detector" }).fill("DG");
    await phone.dialog.getByLabel("Point").scrollIntoViewIfNeeded();
    await expect(phone.dialog.getByText("Outside the limits: get everyone out")).toBeInViewport();
    await phone.button("Record test").tap();
    await expect(phone.dialog.locator(".react-aria-FieldError")).toBeInViewport({ ratio: 0.9 });
    await phone.photograph("bad-value");
    await phone.button("Go back").tap();
  });

  await test.step("two people under one name come out one by one", async () => {
    const found = { type: "entry.record", permitId, direction: "IN", found: true } as const;
    for (const name of ["bombeiro", "bombeiro"]) await aval.change("ana", { ...found, name });
    const rows = job.entrant("bombeiro");
    await expect(rows).toHaveCount(2);
    await rows.last().getByRole("button", { name: "Out" }).tap();
    await expect(rows.last()).toContainText("Outside");
    await expect(rows.first()).toContainText("Found inside");
    await expect(job.permits.section("Who is inside")).toContainText("1 inside");
    await phone.photograph("namesakes");
    await rows.first().getByRole("button", { name: "Out" }).tap();
    await expect(job.permits.section("Who is inside")).toContainText("Nobody inside");
  });
});
