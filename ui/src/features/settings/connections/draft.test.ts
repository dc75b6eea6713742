import { expect, test } from "vitest";

import type { CapabilityView, ConnectionView, NewConnection } from "@/backend";

import { type Draft, draftOf, newConnection } from "./draft";

const ALL = ["read", "write"].map((capability): CapabilityView => ({
  capability,
  title: capability,
  kind: "records",
  duties: capability === "write" ? ["PRIMARY"] : ["PRIMARY", "FALLBACK", "CROSS_CHECK"],
  source: null,
  health: "HEALTHY",
}));

const STORED: ConnectionView = {
  name: "Permits",
  url: "https://permits.example.com/api",
  capabilities: ["read", "write"],
  duty: "PRIMARY",
  official: true,
  allowHttp: false,
  auth: {
    type: "oauth",
    tokenUrl: "https://id.example.com",
    clientId: "aval",
    scope: null,
    audience: "permits",
    clientAuth: "client_secret_post",
  },
  mapping: null,
  model: null,
  health: "HEALTHY",
};

function edited(change: Partial<Draft>): NewConnection {
  return newConnection({ ...draftOf(STORED), ...change }, STORED, ALL);
}

test("the secret is kept only while the address is the same", () => {
  expect(edited({ url: `${STORED.url}/ ` }).auth).toEqual({ type: "keep" });
  expect(edited({ url: "https://other.example.com", secret: "new" }).auth).toEqual({
    ...STORED.auth,
    clientSecret: "new",
  });
});

test("a change that is no longer on offer is not sent", () => {
  expect(edited({ duty: "FALLBACK" }).capabilities).toEqual(["read"]);
});

test("what is left blank is left to the API", () => {
  expect(newConnection(draftOf(null), null, ALL)).toMatchObject({
    name: null,
    capabilities: [],
    mapping: null,
  });
});

test("a mapping keeps its line numbers", () => {
  expect(edited({ mapping: "\n\n[a]" }).mapping).toBe("\n\n[a]");
});
