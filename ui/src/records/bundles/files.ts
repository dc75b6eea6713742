/** A bundle's text, by path from its folder. */
export type Files = Record<string, string>;

export const FIRST_FILE = "settings.toml";
export const EXTENSIONS = [".toml", ".json", ".cedar", ".cedarschema"];

export type Difference = "changed" | "added" | "removed";

/** The paths of either bundle, the settings first. */
export function allPaths(base: Files, draft: Files): string[] {
  const rank = (path: string): number => (path === FIRST_FILE ? 0 : path.split("/").length);
  return Object.keys({ ...base, ...draft }).sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

export function differences(base: Files, draft: Files): Map<string, Difference> {
  return new Map(
    allPaths(base, draft)
      .filter((path) => base[path] !== draft[path])
      .map((path) => [path, path in base ? (path in draft ? "changed" : "removed") : "added"]),
  );
}

/** The draft with one file as the base has it, or without it if the base has none. */
export function restored(base: Files, draft: Files, path: string): Files {
  const others = Object.fromEntries(Object.entries(draft).filter(([each]) => each !== path));
  const original = base[path];
  return original === undefined ? others : { ...others, [path]: original };
}

export function belongs(path: string): boolean {
  const hidden = path.split("/").some((part) => part.startsWith("."));
  return !hidden && EXTENSIONS.some((extension) => path.endsWith(extension));
}

/** A picked folder's paths start with its own name. */
export function withinFolder(path: string): string {
  return path.slice(path.indexOf("/") + 1);
}

/** The path for a single picked file: that of the file with its name. Null if that is ambiguous. */
export function placeOf(name: string, paths: string[], open: string): string | null {
  const namesakes = paths.filter((path) => path.split("/").at(-1) === name);
  if (namesakes.includes(open)) return open;
  return namesakes.length > 1 ? null : (namesakes[0] ?? amongCases(name));
}

/** A scenario runs only from `cases/`, and the only JSON that belongs at the top is a schema. */
export function amongCases(path: string): string {
  return /^[^/]*(?<!\.schema)\.json$/.test(path) ? `cases/${path}` : path;
}
