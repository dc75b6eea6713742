import { beforeEach, expect, test, vi } from "vitest";

import { startI18n } from "@/i18n";

import type { Ask, FilePart } from ".";
import { saveFile } from "./saveFile";

const invoke = vi.hoisted(() => vi.fn());
vi.mock("@tauri-apps/api/core", () => ({ invoke, isTauri: () => true }));
vi.mock("@/preferences", () => ({ readPreference: () => "en" }));
vi.stubGlobal("document", { documentElement: {} });
startI18n();

const PATH = "/Downloads/pack (2).jsonl";
const last: FilePart = {
  name: "pack.jsonl",
  mediaType: "x",
  sizeBytes: 2,
  data: "Yg==",
  more: null,
};
const first: FilePart = { ...last, data: "YQ==", more: "rest" };
const ask = (() => Promise.resolve(last)) as Ask;

beforeEach(() => void invoke.mockReset());

test("in the window, each later part goes into the file that the first one made", async () => {
  invoke.mockResolvedValue(PATH);
  expect(await saveFile(first, ask)).toEqual({ name: "pack.jsonl", path: PATH });
  expect(invoke.mock.calls).toEqual([
    ["save", { part: first, into: null }],
    ["save", { part: last, into: PATH }],
  ]);
});

test("a file that is cut short is named as incomplete", async () => {
  invoke.mockResolvedValueOnce(PATH).mockRejectedValueOnce("The disk is full.");
  await expect(saveFile(first, ask)).rejects.toThrow(/disk is full.*pack \(2\).jsonl.*incomplete/s);
});
