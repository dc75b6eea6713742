import { i18next } from "@/i18n";

/** Keeps a folder that was picked by mistake from filling memory. */
const MOST_MIB = 16;

/**
 * Each file's text by its path. Never empty, since that would run the bundle's own cases instead.
 */
export async function readScenarios(picked: File[]): Promise<Record<string, string>> {
  const wanted = picked.filter((file) => /^(?!.*\/\.).*\.json$/i.test(pathOf(file)));
  if (wanted.length === 0) throw new Error(i18next.t("simulator.suite.noFiles"));
  if (wanted.reduce((bytes, { size }) => bytes + size, 0) > MOST_MIB * 2 ** 20) {
    throw new Error(i18next.t("simulator.suite.tooBig", { most: MOST_MIB }));
  }
  const files = wanted.map(async (file) => [pathOf(file), await read(file)] as const);
  return Object.fromEntries(await Promise.all(files));
}

function pathOf({ webkitRelativePath, name }: File): string {
  return webkitRelativePath === "" ? name : webkitRelativePath;
}

async function read(file: File): Promise<string> {
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(i18next.t("simulator.suite.unreadable", { file: pathOf(file) }), { cause });
  }
}
