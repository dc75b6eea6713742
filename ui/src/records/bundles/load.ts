import { i18next } from "@/i18n";

import { amongCases, belongs, EXTENSIONS, type Files, placeOf, withinFolder } from "./files";

/** Far more than any bundle. Keeps a folder that was picked by mistake from filling memory. */
const MOST_MIB = 16;

/** A folder becomes the whole draft. Files picked by themselves are laid over it. */
export async function loadFiles(picked: File[], draft: Files, open: string): Promise<Files> {
  const folder = picked.some((file) => file.webkitRelativePath !== "");
  const pathOf = (file: File): string =>
    folder ? withinFolder(file.webkitRelativePath) : file.name;
  const wanted = picked.filter((file) => belongs(pathOf(file)));
  if (wanted.length === 0) {
    throw new Error(i18next.t("compare.load.nothing", { kinds: EXTENSIONS.join(", ") }));
  }
  if (wanted.reduce((bytes, { size }) => bytes + size, 0) > MOST_MIB * 2 ** 20) {
    throw new Error(i18next.t("compare.load.tooBig", { most: MOST_MIB }));
  }

  const files = folder ? {} : { ...draft };
  for (const file of wanted) {
    const path = folder ? amongCases(pathOf(file)) : placeOf(file.name, Object.keys(draft), open);
    if (path === null) throw new Error(i18next.t("compare.load.ambiguous", { file: file.name }));
    files[path] = await read(file);
  }
  return files;
}

async function read(file: File): Promise<string> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    return text.replaceAll("\r\n", "\n");
  } catch (cause) {
    throw new Error(i18next.t("compare.load.unreadable", { file: file.name }), { cause });
  }
}
