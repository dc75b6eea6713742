import { expect, test } from "vitest";

import { numbersIn } from "./phones";

test.each([
  ["193", ["193"]],
  ["Bombeiros 193, SAMU 192", ["193", "192"]],
  ["(11) 98765-4321 / +55 11 3333-4444", ["11987654321", "+551133334444"]],
  ["0800 722 6001 ou (713) 555-0100", ["08007226001", "7135550100"]],
  ["3333-4444 ramal 222", ["33334444"]],
  ["193 192", []],
  ["rádio, canal 3; ext. 911", []],
])("%s", (typed, dialled) => {
  expect(numbersIn(typed).map(({ dial }) => dial)).toEqual(dialled);
});
