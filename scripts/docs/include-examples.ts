// Fills the examples into the given pages, or into all of them.
import { readFileSync, writeFileSync } from "node:fs";
import { withExamples } from "./examples";
import { markdownFiles } from "./pages";

const given = process.argv.slice(2);
for (const path of given.length > 0 ? given : markdownFiles()) {
  const page = readFileSync(path, "utf8");
  if (withExamples(page) !== page) writeFileSync(path, withExamples(page));
}
