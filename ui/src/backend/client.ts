import { currentLanguage, i18next } from "@/i18n";

import type { ErrorCode, Reason, Request, Response } from "./generated";
import { send } from "./transport";

const ANSWERED_BY = {
  sites: "sites",
  startDemo: "site",
  createSite: "site",
  signIn: "session",
  session: "session",
  signOut: "changes",
  endSignIns: "accounts",
  doorbell: "doorbell",
  link: "link",
  join: "link",
  leave: "link",
  share: "link",
  unshare: "link",
  verify: "verification",
  resume: "resumed",
  inbox: "inbox",
  check: "execution",
  ask: ["execution", "lookedUp"],
  show: "execution",
  sign: "execution",
  cancel: "execution",
  revoke: "execution",
  takeOver: "execution",
  agents: "registry",
  disableAgent: "registry",
  readBack: "execution",
  connections: "connections",
  connect: "connections",
  disconnect: "connections",
  testConnection: "probes",
  acceptClock: "changes",
  acceptStore: "changes",
  search: "found",
  choices: "choices",
  activity: "lines",
  parts: "lines",
  timeline: "lines",
  replay: "replay",
  export: "filePart",
  fetch: "filePart",
  progress: "progress",
  bundle: "bundleFiles",
  checkBundle: "bundleCheck",
  compare: "comparisons",
  compareOne: "sideBySide",
  simulate: "suite",
  sandbox: "sandbox",
  rehearse: "execution",
  releases: "releases",
  release: "releaseFile",
  propose: "releaseFile",
  moveBundle: "releaseFile",
  settings: "settings",
  recover: "recoveryCode",
  upload: "uploaded",
  examineBackup: "backupFacts",
  restore: "restored",
  attend: "alerts",
  change: "changed",
  permit: "permitFile",
  tryPermit: "precheck",
  job: "job",
  muster: "muster",
  figures: "figures",
  board: "board",
  areas: "areas",
  findPeople: "foundPeople",
  people: "people",
  person: "personFile",
  erasePerson: "changed",
  assets: "assets",
  things: "things",
  unlistedAssets: "things",
  attachments: "attachments",
  attach: "changed",
  submissions: "submissions",
  description: "description",
  imports: "imports",
  backups: "backups",
  backUpNow: "backups",
  scheduleBackups: "backups",
  newRecoveryCode: "recoveryCode",
  resetAccount: "accounts",
  import: "importReport",
  accounts: "accounts",
  addAccount: "accounts",
  changeAccount: "accounts",
  linkAccount: "accounts",
  confirmAccount: "accounts",
  changePassphrase: "accounts",
  changes: "changes",
} as const satisfies Record<Request["type"], Response["type"] | readonly Response["type"][]>;

type Values = { [R in Response as R["type"]]: R["value"] };
type OneOf<Types> = Types extends readonly (infer Type)[] ? Type : Types;
export type Answer<R extends Request> = Values[OneOf<(typeof ANSWERED_BY)[R["type"]]> &
  keyof Values];

interface Options {
  signal?: AbortSignal;
  /** From `newCallId`, for a call whose progress will be asked for. */
  id?: string;
}

export type Ask = <R extends Request>(request: R, options?: Options) => Promise<Answer<R>>;

/** A refusal by the API, under its reason if it has one, or no answer from it. */
export class CallError extends Error {
  readonly code: ErrorCode | Reason | "NO_ANSWER";

  constructor(code: CallError["code"], message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: CallError["code"][]): boolean {
  return error instanceof CallError && codes.includes(error.code);
}

/** The request may or may not have been done. */
export function isUnanswered(error: unknown): boolean {
  return hasCode(error, "NO_ANSWER", "UNREACHABLE");
}

/** The failure is temporary and not the request's fault, so a read is worth retrying. */
export function isPassing(error: unknown): boolean {
  return isUnanswered(error) || hasCode(error, "TOO_MANY_REQUESTS");
}

export async function ask<R extends Request>(
  request: R,
  token: string | null = null,
  { signal, id = newCallId() }: Options = {},
): Promise<Answer<R>> {
  const call = { id, token, language: currentLanguage(), request };
  const response = await send(call, signal).catch((cause: unknown) => {
    throw new CallError("NO_ANSWER", i18next.t("common.noAnswer"), { cause });
  });
  if (response.type === "error") {
    const { code, reason, message } = response.value;
    // The backend's message gives the cause, but does not warn that the change may have been made.
    const doubt = code === "UNREACHABLE" && token !== null;
    throw new CallError(
      reason ?? code,
      doubt ? `${message} ${i18next.t("common.noAnswer")}` : message,
    );
  }
  if (![ANSWERED_BY[request.type]].flat().some((type) => type === response.type)) {
    throw new CallError("INTERNAL", i18next.t("common.wrongAnswer"));
  }
  return response.value as Answer<R>;
}

/** `crypto.randomUUID` would do, but exists only on secure origins. */
export function newCallId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
