export { ask, CallError, type Ask } from "./client";
export type * from "./generated";
