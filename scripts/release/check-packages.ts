// Installs the packages as users do, outside the checkout: each alone from its tarball, all together,
// and the root from a git URL. Each install is used through import and require, with types.
import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { execaSync } from "execa";
import { entriesOf, LIBRARIES, PACKAGES, readManifest } from "../build/packages";
import { checkCommand } from "./check-command";

const scratch = mkdtempSync(join(tmpdir(), "adm-packages-"));
/** Entries that need a browser, or an optional peer dependency. */
const NEEDS_MORE = /\/(web-workers?|bullmq)$/;

function run(cwd: string, program: string, ...args: string[]): string {
  // Without the variables that `npm run` sets, which would point a nested npm at this checkout.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([key]) => !/^npm_(config_local_prefix|package|lifecycle)/.test(key),
    ),
  );
  const local = { preferLocal: true, localDir: resolve(".") };
  return execaSync(program, args, { cwd, env, extendEnv: false, ...local }).stdout;
}

function project(name: string, specs: readonly string[]): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true }');
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", ...specs);
  return folder;
}

function loadEntries(folder: string, entries: readonly string[]): void {
  const script = `for (const entry of ${JSON.stringify(entries.filter((entry) => !NEEDS_MORE.test(entry)))})
    import(entry).then((esm) => assert.deepEqual(Object.keys(require(entry)).sort(), Object.keys(esm).sort(), entry));`;
  run(folder, process.execPath, "--eval", script);
}

/** Compiles examples as ES modules and, where they need no top-level await, as CommonJS; then runs them. */
function runExamples(folder: string, prefix: string, examples: readonly string[]): void {
  const files = examples.flatMap((name) => {
    const source = readFileSync(`docs/examples/${name}.ts`, "utf8").replaceAll(
      '"@adm/',
      `"${prefix}`,
    );
    const bodyStart = [...source.matchAll(/^(import|}) .*from ".*";$/gm)]
      .map((line) => line.index + line[0].length)
      .at(-1);
    writeFileSync(join(folder, `${name}.mts`), source);
    if (name !== examples[0]) return [`${name}.mts`];
    writeFileSync(
      join(folder, `${name}.cts`),
      `${source.slice(0, bodyStart)}\nvoid (async () => {${source.slice(bodyStart)}})();`,
    );
    return [`${name}.mts`, `${name}.cts`];
  });
  run(
    folder,
    "tsc",
    "--strict",
    "--module",
    "nodenext",
    "--types",
    "node",
    "--typeRoots",
    resolve("node_modules/@types"),
    ...files,
  );
  for (const file of files) {
    const output = run(folder, process.execPath, file.replace(/ts$/, "js"));
    if (file.startsWith("own-mechanism")) assert.match(output, /^0 winners and 0 losers$/m);
  }
  if (!existsSync(join(folder, "report.html")))
    throw new Error("The README's example wrote no report.");
}

function withOurDependencies(name: string): string[] {
  const { dependencies, peerDependencies } = readManifest(`packages/${name}`);
  const ours = Object.keys({ ...dependencies, ...peerDependencies }).filter((each) =>
    each.startsWith("@adm/"),
  );
  return [...new Set([name, ...ours.flatMap((each) => withOurDependencies(each.slice(5)))])];
}

/** A repository of the working tree, so that uncommitted changes are checked too. */
function gitUrl(): string {
  const repository = join(scratch, "repository");
  const files = run(".", "git", "ls-files", "--cached", "--others", "--exclude-standard").split(
    "\n",
  );
  for (const file of files.filter((each) => existsSync(each))) cpSync(file, join(repository, file));
  run(repository, "git", "init");
  run(repository, "git", "add", "--all");
  run(
    repository,
    "git",
    "-c",
    "user.name=check",
    "-c",
    "user.email=check@example.org",
    "commit",
    "--message",
    "Check",
  );
  return `git+${pathToFileURL(repository).href}`;
}

try {
  const tarballs = new Map(
    PACKAGES.map((name) => [
      name,
      join(
        scratch,
        run(`packages/${name}`, "npm", "pack", "--silent", "--pack-destination", scratch).trim(),
      ),
    ]),
  );
  for (const [name, tarball] of tarballs) {
    run(".", "publint", "run", tarball, "--strict");
    if (!LIBRARIES.includes(name)) continue;
    run(".", "attw", tarball, "--profile", "node16", "--no-definitely-typed");
    loadEntries(
      project(
        name,
        withOurDependencies(name).map((each) => tarballs.get(each) as string),
      ),
      entriesOf(name),
    );
    console.log(`@adm/${name} passes publint and attw, and loads alone from its tarball.`);
  }
  const examples = ["first-study", "extending", "own-estimator", "own-mechanism", "executors"];
  const fromTarballs = project("tarballs", [...tarballs.values()]);
  runExamples(fromTarballs, "@adm/", examples);
  checkCommand(fromTarballs, (...args) => run(fromTarballs, "npx", "--no", "adm", ...args));
  console.log("The examples and the command run from the tarballs.");

  const fromGit = project("git", [gitUrl()]);
  loadEntries(fromGit, ["adm", ...PACKAGES.flatMap(entriesOf).map((entry) => entry.slice(1))]);
  runExamples(fromGit, "adm/", examples);
  checkCommand(fromGit, (...args) => run(fromGit, "npx", "--no", "adm", ...args));
  console.log("The examples and the command run from a git URL.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
