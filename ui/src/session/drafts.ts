/** Names a form and its record. A draft whose key begins with another's is part of that one. */
export type DraftKey = readonly (string | undefined)[];

/** What makes each of a form's changes happen once, by the change's name. */
export type Onces = Map<string, string>;

export interface Held<Value = unknown> {
  key: DraftKey;
  value: Value;
  typedAt: number;
  onces: Onces;
}

/** What a draft is called, and the address of the screen that opens it. */
export interface Label {
  title: string;
  place: string;
}

export const idOf = (key: DraftKey): string => JSON.stringify(key);

/** What one person has typed and not saved. Only ever in memory: forms can hold health data. */
export class Drafts {
  private readonly held = new Map<string, Held>();
  private readonly labels = new Map<string, Label>();
  private readonly listeners = new Set<() => void>();

  readonly count = (): number => this.held.size;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  get(key: DraftKey): Held | undefined {
    return this.held.get(idOf(key));
  }

  hold(draft: Held): void {
    this.held.set(idOf(draft.key), draft);
    this.notify();
  }

  /** Its parts go with it. */
  drop(key: DraftKey): void {
    for (const [id, draft] of this.held) {
      if (idOf(draft.key.slice(0, key.length)) === idOf(key)) this.held.delete(id);
    }
    this.notify();
  }

  label(key: DraftKey, label: Label): void {
    this.labels.set(idOf(key), label);
  }

  list(): (Label & { key: DraftKey })[] {
    return [...this.held].flatMap(([id, { key }]) => {
      const label = this.labels.get(id);
      return label === undefined ? [] : { ...label, key };
    });
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}

/** The drafts of everyone who has used this window, each apart from the others. */
export class DraftShelf {
  private readonly sites = new Map<string, Map<string, Drafts>>();

  of(tenant: string, user: string): Drafts {
    const people = this.sites.get(tenant) ?? new Map<string, Drafts>();
    const drafts = people.get(user) ?? new Drafts();
    this.sites.set(tenant, people.set(user, drafts));
    return drafts;
  }

  dropPerson(tenant: string, user: string): void {
    this.sites.get(tenant)?.delete(user);
  }

  dropSite(tenant: string): void {
    this.sites.delete(tenant);
  }

  dropAll(): void {
    this.sites.clear();
  }

  holdsAny(): boolean {
    return [...this.sites.values()].some((people) =>
      [...people.values()].some((drafts) => drafts.count() > 0),
    );
  }
}
