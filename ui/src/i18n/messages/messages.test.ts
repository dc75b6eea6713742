import { expect, test } from "vitest";

import { en, ptBR } from ".";

interface Messages {
  [key: string]: string | Messages;
}

function placeholders(messages: Messages, path = ""): string[] {
  return Object.entries(messages).flatMap(([key, value]) =>
    typeof value === "string"
      ? (value.match(/\{\{\w+\}\}/g) ?? []).map((name) => `${path}${key} ${name}`)
      : placeholders(value, `${path}${key}.`),
  );
}

// The compiler sees that both languages have the same keys, but not what is inside the strings.
test("a translation drops no placeholder and invents none", () => {
  expect(placeholders(ptBR).sort()).toEqual(placeholders(en).sort());
});
