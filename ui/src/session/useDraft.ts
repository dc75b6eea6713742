import { useEffect, useState } from "react";

import { type DraftKey, type Held, idOf, type Onces } from "./drafts";
import { useSession } from "./SessionProvider";

/** What a dialog needs of a draft, whatever it holds. */
export interface DraftHandle {
  key: DraftKey;
  /** When it was last typed in, if the form opened with it. */
  restoredFrom: number | null;
  /** Counts the discards. Fields that keep text of their own are remounted by it. */
  round: number;
  onces: Onces;
  /** Keeps it even if nothing was typed. */
  hold: () => void;
  /** For once it is saved. The form goes on showing it. */
  forget: () => void;
  /** Forgets it if the request succeeds, even if the form has gone by then. */
  forgetAfter: (request: Promise<unknown>) => void;
  /** Starts again from the record as it is now. */
  discard: () => void;
}

export interface Draft<Value> extends DraftHandle {
  value: Value;
  edit: (fields: Partial<Value> | ((before: Value) => Partial<Value>)) => void;
}

interface State<Value> extends Omit<Held<Value>, "typedAt"> {
  /** Null while there is nothing to keep. */
  typedAt: number | null;
  restoredFrom: number | null;
  round: number;
}

/**
 * State that outlives its form and the idle lock. It must never be given a secret.
 * `reopen` mends what was true only at the time of typing.
 */
export function useDraft<Value extends object>(
  key: DraftKey,
  initial: Value | (() => Value),
  reopen: (kept: Value) => Value = (kept) => kept,
): Draft<Value> {
  const { drafts } = useSession();

  function blank(round: number): State<Value> {
    const value = typeof initial === "function" ? initial() : initial;
    return { key, value, onces: new Map(), typedAt: null, restoredFrom: null, round };
  }

  function open(round = 0): State<Value> {
    const held = drafts.get(key) as Held<Value> | undefined;
    if (held === undefined) return blank(round);
    return { ...held, value: reopen(held.value), restoredFrom: held.typedAt, round };
  }

  const [state, setState] = useState(open);
  // What was typed for one record never moves to another.
  if (idOf(state.key) !== idOf(key)) setState(open(state.round + 1));

  useEffect(() => {
    const { key, value, onces, typedAt } = state;
    if (typedAt !== null) drafts.hold({ key, value, onces, typedAt });
  }, [drafts, state]);

  const edit: Draft<Value>["edit"] = (fields) => {
    const typedAt = Date.now();
    setState((before) => {
      const edited = typeof fields === "function" ? fields(before.value) : fields;
      return { ...before, value: { ...before.value, ...edited }, typedAt };
    });
  };

  function forget(): void {
    drafts.drop(key);
    setState((before) => ({ ...before, typedAt: null }));
  }

  return {
    ...state,
    edit,
    hold: () => edit({}),
    forget,
    forgetAfter: (request) => void request.then(forget, () => undefined),
    discard: () => {
      drafts.drop(key);
      setState(blank(state.round + 1));
    },
  };
}

/** Names a draft in the list that leads back to it after a lock. By default it is on this screen. */
export function useDraftLabel({ key }: DraftHandle, title: string, place?: string): void {
  const { drafts } = useSession();
  useEffect(
    () => drafts.label(key, { title, place: place ?? location.hash }),
    [drafts, key, title, place],
  );
}
