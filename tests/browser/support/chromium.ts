import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import type { LaunchOptions } from "@playwright/test";

/** The first has the same engine, and builds no browser window for each test. */
const PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"];

/** The system's own, kept from calling home. */
export function systemChromium(): LaunchOptions {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = PROGRAMS.flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  ).find((path) => existsSync(path));
  if (executablePath === undefined) throw new Error("The tests need `chromium` on the PATH.");
  return {
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
    ],
  };
}
