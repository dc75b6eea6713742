import { expect, test } from "vitest";

import { finding } from "./samples";
import { behind, veiled } from "./veil";

test("a person's health findings become one, which keeps only the worst verdict", () => {
  const all = [
    finding("exam.return", "A", { health: true, verdict: "FAIL", law: "exam law" }),
    finding("training", "A"),
    finding("exam.valid", "A", { health: true }),
    finding("exam.valid", "B", { health: true }),
  ];
  const shown = veiled(all);
  expect(shown.map(({ subject, verdict }) => subject + verdict)).toEqual([
    "AFAIL",
    "APASS",
    "BPASS",
  ]);
  expect(JSON.stringify(shown)).not.toContain("exam");
  expect(shown.map((each) => behind(each, all))).toEqual([[all[0], all[2]], [all[1]], [all[3]]]);
});
