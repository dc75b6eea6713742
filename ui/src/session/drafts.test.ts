import { expect, test } from "vitest";

import { type DraftKey, Drafts, DraftShelf, type Held } from "./drafts";

const held = (...key: DraftKey): Held => ({ key, value: "typed", typedAt: 0, onces: new Map() });

test("a draft is one person's, at one site", () => {
  const shelf = new DraftShelf();
  shelf.of("north", "ana").hold(held("permit"));
  expect(shelf.of("north", "bruno").count()).toBe(0);
  expect(shelf.of("south", "ana").count()).toBe(0);

  shelf.dropPerson("north", "bruno");
  shelf.dropSite("south");
  expect(shelf.of("north", "ana").get(["permit"])?.value).toBe("typed");
  expect(shelf.holdsAny()).toBe(true);
  shelf.dropPerson("north", "ana");
  expect(shelf.holdsAny()).toBe(false);
});

test("dropping a draft takes its parts, and no other record's", () => {
  const drafts = new Drafts();
  const others = [held("gas", "WP-10"), held("gas", undefined)];
  for (const draft of [held("gas", "WP-1"), held("gas", "WP-1", "part"), ...others]) {
    drafts.label(draft.key, { title: "", place: "" });
    drafts.hold(draft);
  }
  drafts.drop(["gas", "WP-1"]);
  expect(drafts.list().map(({ key }) => key)).toEqual(others.map(({ key }) => key));
});
