import { expect, test } from "vitest";

import type { Link } from "@/backend";

import { siteAddress } from "./address";

const ALONE: Link = { kind: "OWN", server: null, maySetUp: true, sharing: null };
const SHARED: Link = {
  ...ALONE,
  sharing: {
    tenant: "plant",
    listen: "0.0.0.0:8443",
    urls: ["https://desk.example:8443", "https://192.0.2.7:8443"],
    fingerprint: "",
    problem: null,
  },
};
const ORIGIN = "https://page.example";

test("a print points to wherever its site is served", () => {
  const joined: Link = { ...ALONE, kind: "JOINED", server: "https://server.example" };
  expect(siteAddress({ ...ALONE, kind: "BROWSER" }, "plant", ORIGIN)).toBe(ORIGIN);
  expect(siteAddress(joined, "plant", ORIGIN)).toBe("https://server.example");
  expect(siteAddress(SHARED, "plant", ORIGIN)).toBe("https://desk.example:8443");
});

test("a site that is not served has no address, even if another one is", () => {
  expect(siteAddress(ALONE, "plant", ORIGIN)).toBeUndefined();
  expect(siteAddress(SHARED, "demo", ORIGIN)).toBeUndefined();
});
