export { ask, CallError, newCallId, type Ask } from "./client";
export type * from "./generated";
export { type SavedFile, saveFile } from "./saveFile";
