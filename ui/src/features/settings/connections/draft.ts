import type {
  CapabilityView,
  ClientAuth,
  ConnectionView,
  Duty,
  NewAuth,
  NewConnection,
} from "@/backend";

/** A connection as it stands in the form. */
export interface Draft {
  name: string;
  url: string;
  duty: Duty;
  official: boolean;
  allowHttp: boolean;
  auth: NewAuth["type"];
  /** The bearer token or the client secret. */
  secret: string;
  tokenUrl: string;
  clientId: string;
  scope: string;
  audience: string;
  clientAuth: ClientAuth;
  capabilities: string[];
  mapping: string;
}

export interface DraftProps {
  draft: Draft;
  onChange: (change: Partial<Draft>) => void;
}

export function draftOf(editing: ConnectionView | null): Draft {
  const oauth = editing?.auth.type === "oauth" ? editing.auth : null;
  const stored = editing?.auth.type === "none" ? "none" : "keep";
  return {
    name: editing?.name ?? "",
    url: editing?.url ?? "",
    duty: editing?.duty ?? "PRIMARY",
    official: editing?.official ?? true,
    allowHttp: editing?.allowHttp ?? false,
    auth: editing === null ? "bearer" : stored,
    secret: "",
    tokenUrl: oauth?.tokenUrl ?? "",
    clientId: oauth?.clientId ?? "",
    scope: oauth?.scope ?? "",
    audience: oauth?.audience ?? "",
    clientAuth: oauth?.clientAuth ?? "client_secret_basic",
    capabilities: editing?.capabilities ?? [],
    mapping: editing?.mapping ?? "",
  };
}

/** A stored secret may be reused only with the address that it was entered for. */
export function canKeepSecret({ url }: Draft, editing: ConnectionView | null): boolean {
  return (
    editing !== null &&
    editing.auth.type !== "none" &&
    url.trim().replace(/\/+$/, "") === editing.url
  );
}

/** The chosen authentication, unless that is to keep a secret which can no longer be kept. */
export function authOf(draft: Draft, editing: ConnectionView | null): NewAuth["type"] {
  if (draft.auth !== "keep" || canKeepSecret(draft, editing)) return draft.auth;
  return editing?.auth.type ?? "none";
}

export function offered({ duty }: Draft, all: CapabilityView[]): CapabilityView[] {
  return all.filter(({ kind, duties }) => kind === "records" && duties.includes(duty));
}

export function newConnection(
  draft: Draft,
  editing: ConnectionView | null,
  all: CapabilityView[],
): NewConnection {
  const { duty, official, allowHttp, mapping } = draft;
  return {
    name: orNull(draft.name),
    url: draft.url.trim(),
    capabilities: offered(draft, all)
      .map(({ capability }) => capability)
      .filter((capability) => draft.capabilities.includes(capability)),
    duty,
    official,
    allowHttp,
    auth: newAuth(draft, authOf(draft, editing)),
    // Untrimmed, so that the line numbers of its errors are those in the form.
    mapping: mapping.trim() === "" ? null : mapping,
  };
}

function newAuth(draft: Draft, type: NewAuth["type"]): NewAuth {
  const { secret, tokenUrl, clientId, scope, audience, clientAuth } = draft;
  if (type === "bearer") return { type, token: secret };
  if (type !== "oauth") return { type };
  return {
    type,
    tokenUrl: tokenUrl.trim(),
    clientId: clientId.trim(),
    clientSecret: secret,
    scope: orNull(scope),
    audience: audience.trim(),
    clientAuth,
  };
}

export function orNull(text: string): string | null {
  return text.trim() === "" ? null : text.trim();
}
