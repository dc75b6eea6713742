import { expect, test } from "vitest";

import { unsaid } from "./standing";

test("a problem is left out only if a text beside it has the whole sentence", () => {
  const problems = ["H₂S at “top” is 300 ppm.", "H₂S at “bottom” is 30 ppm."];
  expect(unsaid({ problems }, [])).toEqual(problems);
  expect(unsaid({ problems }, ["H₂S at “top” is 300 ppm. Test again.", "H₂S at “bottom”"])).toEqual(
    ["H₂S at “bottom” is 30 ppm."],
  );
});
