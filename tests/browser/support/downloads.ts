import { execFileSync } from "node:child_process";

import type { Desk } from "./desk";

/** Presses a button, and gives the path of the file that it downloads. */
export async function download(desk: Desk, button: string): Promise<string> {
  const [file] = await Promise.all([
    desk.page.waitForEvent("download"),
    desk.button(button).click(),
  ]);
  return file.path();
}

/** On one line. */
export function pdfText(path: string): string {
  return execFileSync("pdftotext", ["-raw", path, "-"], { encoding: "utf8" }).replace(/\s+/g, " ");
}

/** What the QR code on the first page holds. */
export function qrCode(path: string): string {
  execFileSync("pdftoppm", ["-r", "150", "-singlefile", path, path]);
  const options = { encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync("zbarimg", ["-q", "--raw", `${path}.ppm`], options).trim();
}
