export { ask, CallError, newCallId, type Ask } from "./client";
export type * from "./generated";
export { readBase64 } from "./readFile";
export { type SavedFile, saveFile } from "./saveFile";
