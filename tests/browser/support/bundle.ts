import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { type Installation, ROOT } from "./installation";

export function copyOfShipped(aval: Installation): string {
  const folder = join(aval.folder, "bundle");
  cpSync(join(ROOT, "src-tauri/bundle"), folder, { recursive: true });
  return folder;
}

export function rewrite(path: string, from: string, to: string): void {
  const text = readFileSync(path, "utf8");
  expect(text).toContain(from);
  writeFileSync(path, text.replace(from, to));
}
