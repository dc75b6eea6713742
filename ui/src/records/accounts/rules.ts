import type { AccountView } from "@/backend";

export const ROLES = [
  "officer",
  "approver",
  "requester",
  "field",
  "auditor",
  "developer",
  "admin",
] as const;
export const SHORTEST_PASSPHRASE = 8;

export type Holder = Omit<AccountView, "enabled" | "onFile" | "unconfirmed"> &
  Partial<Pick<AccountView, "enabled" | "onFile">>;

/** For user names and sites' short names. The API decides; this only says so sooner. */
export function isHandle(text: string): boolean {
  return /^[a-z0-9]([a-z0-9._-]{0,38}[a-z0-9])?$/.test(text);
}

/** Compares employee numbers, ignoring case and leading zeros. */
export function sameNumber(a: string, b: string): boolean {
  const bare = (id: string): string =>
    id
      .trim()
      .toUpperCase()
      .replace(/(^|\D)0+(?=\d)/g, "$1");
  return bare(a) === bare(b);
}

/** An approver who is not on file may not sign: they could be the requester or on the crew. */
export function canSign({ roles, employeeId, onFile, enabled = true }: Holder): boolean {
  return enabled && employeeId !== null && onFile !== false && roles.includes("approver");
}

/** These act as a person on file: they sign, or see what is that person's own. */
export function needsNumber(roles: string[]): boolean {
  return ["approver", "requester", "field"].some((role) => roles.includes(role));
}

export type Shortage = "noApprover" | "oneApprover" | "twoApprovers" | "noOfficer";

export function shortages(accounts: Holder[]): Shortage[] {
  const signers = accounts.filter(canSign).length;
  const few = (["noApprover", "oneApprover", "twoApprovers"] as const).slice(signers, signers + 1);
  const staffed = accounts.some(
    ({ roles, enabled = true }) => enabled && roles.includes("officer"),
  );
  return staffed ? few : [...few, "noOfficer"];
}
