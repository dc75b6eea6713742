import { expect, test } from "vitest";

import { belongs, differences, type Files, placeOf, restored } from "./files";

const base = { "a.toml": "1", "plans/t.toml": "2", "agents/t.toml": "3", "settings.toml": "4" };

test("each kind of difference is told, the settings first, and can be undone", () => {
  const draft = { "a.toml": "1", "b.toml": "", "agents/t.toml": "3", "settings.toml": "5" };
  const found = differences(base, draft);
  expect([...found]).toEqual([
    ["settings.toml", "changed"],
    ["b.toml", "added"],
    ["plans/t.toml", "removed"],
  ]);
  expect(
    [...found.keys()].reduce<Files>((files, path) => restored(base, files, path), draft),
  ).toEqual(base);
});

test("only a bundle's kinds of file are read, and none that is hidden", () => {
  const paths = ["policy/a.cedar", "a.schema.json", "README.md", ".git/a.json", "a.toml~"];
  expect(paths.filter(belongs)).toEqual(["policy/a.cedar", "a.schema.json"]);
});

test("a lone file replaces its namesake, and never a guess between two", () => {
  const paths = Object.keys(base);
  expect(placeOf("t.toml", paths, "a.toml")).toBeNull();
  expect(placeOf("t.toml", paths, "plans/t.toml")).toBe("plans/t.toml");
  expect(placeOf("t.toml", ["plans/t.toml"], "a.toml")).toBe("plans/t.toml");
  expect(placeOf("new.toml", paths, "a.toml")).toBe("new.toml");
});
