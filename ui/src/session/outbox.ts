import { type Changed, hasCode, isPassing, newCallId, type RecordChange } from "@/backend";

/** What must reach the server however late: an exit, someone found inside, a reading or a stop. */
export type Urgent = Extract<
  RecordChange,
  { type: "entry.record" | "gasTest.record" | "workPermit.suspend" }
>;

export interface Kept {
  tenant: string;
  user: string;
  once: string;
  /** By this device's clock, but always after the act before it. */
  keptMs: number;
  permitId: string;
  change: Urgent;
  /** Of the person whom it is about. */
  name?: string;
  /** Of a reading that this device dated: the last time that the server had given it. */
  earliest?: string;
  /** Of an exit by one of several namesakes: when the one whom it takes out went in. */
  since?: string;
  /** The `once` of another user's act, which this one sends in its place. */
  copyOf?: string;
  refusal?: string;
}

export interface Made extends Kept {
  remark: string | null;
}

export interface Contents {
  /** In order. Those that were refused stay until someone discards them. */
  kept: Kept[];
  /** Since this sign-in, in order. It only grows. */
  made: Made[];
  /** What other users of this device have left unsent, in order. */
  left: Kept[];
  /** The device would not store one of them, so a reload would lose it. */
  unstored: boolean;
}

type Send = (act: Kept) => Promise<Pick<Changed, "remark">>;

/** Each act has a key of its own, so that two tabs never write over each other's. */
const PREFIX = "aval.outbox.";

/** What this device holds for a site, whoever recorded it. */
export function storedActs(tenant: string): Kept[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => attempt(() => JSON.parse(localStorage.getItem(key) ?? "") as Kept) ?? [])
    .filter((act) => act.tenant === tenant);
}

/** Storage can be switched off, full or damaged. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    console.warn("The outbox's storage failed", error);
    return undefined;
  }
}

/** Any other failure leaves it open whether the change was made, or could be later. */
export function isRefusal(error: unknown): error is Error {
  return hasCode(
    error,
    "REFUSED",
    "CHANGED",
    "INVALID_INPUT",
    "NOT_FOUND",
    "NOT_PERMITTED",
    "SEGREGATION_OF_DUTIES",
  );
}

/** One person's urgent acts at one site, kept until the server has made or refused each. */
export class Outbox {
  private held: Contents = { kept: [], made: [], left: [], unstored: false };
  private sending = false;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly tenant: string,
    private readonly user: string,
  ) {
    this.held.kept = this.withStored();
    this.held.left = this.leftByOthers();
  }

  readonly contents = (): Contents => this.held;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  keep(act: Pick<Kept, "permitId" | "change" | "name" | "earliest" | "since" | "copyOf">): void {
    const { tenant, user } = this;
    const keptMs = Math.max(Date.now(), (this.held.kept.at(-1)?.keptMs ?? 0) + 1);
    const kept = { ...act, tenant, user, keptMs, once: newCallId() };
    this.store(kept, [...this.held.kept, kept]);
  }

  /** Sends another user's act as this one's. Theirs stays on the device until the server has it. */
  takeOver({ permitId, change, name, earliest, once }: Kept): void {
    if (this.held.kept.some(({ copyOf }) => copyOf === once)) return;
    this.keep({ permitId, change, name, earliest, copyOf: once });
  }

  resend(act: Kept): void {
    this.replace({ ...act, refusal: undefined });
  }

  discard(act: Kept): void {
    this.remove(act, this.held.made);
  }

  forgetRemarks(): void {
    this.update({ made: this.held.made.map((each) => ({ ...each, remark: null })) });
  }

  forgetRemark(act: Made): void {
    const { made } = this.held;
    this.update({ made: made.map((each) => (each === act ? { ...each, remark: null } : each)) });
  }

  /** Sends what waits, in order, and another tab's too. It ends at the first that goes unanswered. */
  async flush(send: Send): Promise<void> {
    // Another user may be signed in, in another tab.
    const left = this.leftByOthers();
    if (JSON.stringify(left) !== JSON.stringify(this.held.left)) this.update({ left });
    if (this.sending) return;
    this.sending = true;
    try {
      const kept = this.withStored();
      if (kept.length > this.held.kept.length) this.update({ kept });
      const failed = new Set<Kept>();
      for (let act = this.next(failed); act !== undefined; act = this.next(failed)) {
        try {
          const { remark } = await send(act);
          const { copyOf } = act;
          if (copyOf !== undefined) attempt(() => localStorage.removeItem(PREFIX + copyOf));
          this.remove(act, [...this.held.made, { ...act, remark }]);
        } catch (error) {
          if (isPassing(error)) return;
          if (isRefusal(error)) this.replace({ ...act, refusal: error.message });
          else failed.add(act);
        }
      }
    } finally {
      this.sending = false;
    }
  }

  /** A stop does not wait behind an act that the server fails on. */
  private next(failed: Set<Kept>): Kept | undefined {
    return this.held.kept
      .filter((act) => act.refusal === undefined && !failed.has(act))
      .find(({ change }) => failed.size === 0 || change.type === "workPermit.suspend");
  }

  private withStored(): Kept[] {
    const { kept, made } = this.held;
    const known = new Set([...kept, ...made].map(({ once }) => once));
    const others = storedActs(this.tenant).filter(
      ({ user, once }) => user === this.user && !known.has(once),
    );
    return [...kept, ...others].sort((one, other) => one.keptMs - other.keptMs);
  }

  private leftByOthers(): Kept[] {
    return storedActs(this.tenant)
      .filter(({ user, copyOf }) => user !== this.user && copyOf === undefined)
      .sort((one, other) => one.keptMs - other.keptMs);
  }

  private replace(act: Kept): void {
    this.store(
      act,
      this.held.kept.map((each) => (each.once === act.once ? act : each)),
    );
  }

  private store(act: Kept, kept: Kept[]): void {
    const stored = attempt(() => {
      localStorage.setItem(PREFIX + act.once, JSON.stringify(act));
      return true;
    });
    this.update({ kept, unstored: this.held.unstored || stored === undefined });
  }

  private remove({ once }: Kept, made: Made[]): void {
    attempt(() => localStorage.removeItem(PREFIX + once));
    const kept = this.held.kept.filter((each) => each.once !== once);
    const unstored = this.held.unstored && kept.length > 0;
    this.update({ kept, made, left: this.leftByOthers(), unstored });
  }

  private update(changed: Partial<Contents>): void {
    this.held = { ...this.held, ...changed };
    for (const listener of this.listeners) listener();
  }
}
