import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { withExamples } from "./examples";
import { markdownFiles } from "./pages";

/** A thread cannot import TypeScript on Node 20, so an example that threads import runs as JavaScript. */
function runnable(name) {
  const path = `docs/examples/${name}`;
  if (!readFileSync(path, "utf8").includes("module: import.meta.url")) return path;
  const copy = `out/${name.replace(/ts$/, "mjs")}`;
  cpSync(path, copy);
  return copy;
}

it.each(
  readdirSync("docs/examples").filter((name) => name.endsWith(".ts") && !name.endsWith(".test.ts")),
)("%s runs on the built packages", (name) => {
  const env = { ...process.env, TSX_TSCONFIG_PATH: "tsconfig.base.json" };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", "tsx", runnable(name)],
    { encoding: "utf8", env },
  );
  expect(status, stderr).toBe(0);
  expect(stdout).not.toMatch(/\[object Object\]|undefined/);
});

it.each(markdownFiles())("every snippet in %s is the current text of an example", (path) => {
  const page = readFileSync(path, "utf8");
  expect(page).toBe(withExamples(page));
  expect(page.match(/^```(ts|js|typescript)$/gm)?.length ?? 0).toBe(
    page.match(/-->\s*```ts$/gm)?.length ?? 0,
  );
});

it.each(markdownFiles())("every snippet in %s runs alone", (path) => {
  expect(readFileSync(path, "utf8")).not.toMatch(/^(import|}) .*from "\.\.?\//m);
});
