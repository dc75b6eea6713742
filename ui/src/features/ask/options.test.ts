import { expect, test } from "vitest";

import type { InboxItem } from "@/backend";

import { optionsFor, type Situation } from "./options";

const roof: InboxItem = {
  section: "NOT_CHECKED",
  permitId: "WP-1",
  title: "Troca de telhas",
  executionId: null,
  state: null,
  message: "",
  tone: "NORMAL",
  at: null,
  runsOutAt: null,
};

function kinds(text: string, situation: Partial<Situation> = {}): string[] {
  const usual = { items: [roof], mayAsk: true, answering: false, examples: ["Who?"] };
  return optionsFor(text, { ...usual, ...situation }).map(({ kind }) => kind);
}

test("a lone id opens a permit and asks nothing", () => {
  expect(kinds("wp-1")).toEqual(["permit"]);
  expect(kinds("WP-9")).toEqual(["unlisted"]);
});

test("a sentence is asked, unless it is a permit's title or the person may not ask", () => {
  expect(kinds("can WP-1 be released?")).toEqual(["ask"]);
  expect(kinds("troca de telhas")).toEqual(["permit", "ask"]);
  expect(kinds("can WP-1 be released?", { mayAsk: false })).toEqual(["unlisted"]);
});

test("after a question back, even an id is first of all the answer", () => {
  expect(kinds("WP-1", { answering: true })).toEqual(["answer", "permit"]);
});

test("an empty box offers examples, except in the middle of a conversation", () => {
  expect(kinds("")).toEqual(["example"]);
  expect(kinds("", { answering: true })).toEqual([]);
});
