import { expect, test } from "vitest";

import { gaugeGeometry } from "./gas";

test("oxygen has danger on both sides", () => {
  expect(gaugeGeometry({ min: 19.5, max: 23, worst: 21.25 })).toEqual({
    safeFrom: 0.25,
    safeTo: 0.75,
    needle: 0.5,
  });
});

test("a reading off the scale rests at its end", () => {
  expect(gaugeGeometry({ min: null, max: 8, worst: 900 }).needle).toBe(1);
  expect(gaugeGeometry({ min: 19.5, max: 23, worst: 2 }).needle).toBe(0);
});

test("a missing reading has no needle, rather than one at zero", () => {
  expect(gaugeGeometry({ min: null, max: 39, worst: null }).needle).toBeNull();
});

test("under a limit of zero any reading is in the danger band", () => {
  expect(gaugeGeometry({ min: null, max: 0, worst: 0.5 })).toEqual({
    safeFrom: 0,
    safeTo: 0,
    needle: 0.5,
  });
});
