import { live } from "./live";
import { start } from "./start";
import { tree } from "./tree";

const MEASURES = new Map(Object.entries({ start, live, tree }));

const asked = process.argv.slice(2);
const measures = (asked.length > 0 ? asked : [...MEASURES.keys()]).map((name) => {
  const measure = MEASURES.get(name);
  if (measure !== undefined) return measure;
  console.error(`There is no measure "${name}". Choose from: ${[...MEASURES.keys()].join(", ")}.`);
  process.exit(2);
});
for (const measure of measures) await measure();
